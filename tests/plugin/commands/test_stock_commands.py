"""AllenNLP's own commands on our configs and archives, and the guard before them."""

import io
import json
import logging
import os
import shutil
import subprocess
import sys
import tarfile
from unittest.mock import Mock

import pytest
import torch
from allennlp.commands import find_learning_rate

from advsrl_plugin import InputError, archives
from advsrl_plugin.devices import working_device
from advsrl_plugin.guard import check
from tests.helpers import DEV, TRAIN, read
from tests.plugin.helpers import config_file

GOOD = '{"sentence": "Chop the onions."}\n'


def refused(*command_line):
    with pytest.raises(InputError) as error:
        check(list(map(str, command_line)))
    return str(error.value)


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_predict_does_not_write_over_what_it_reads(tmp_path, run, link):
    (source := tmp_path / "in.jsonl").write_text(GOOD)
    for read_file in (source, archive := run / "model.tar.gz"):
        output = tmp_path / f"link-{read_file.name}" if link else read_file
        link and link(read_file, output)
        assert "would be overwritten" in refused(
            "predict", archive, source, "--output-file", output
        )


def test_other_commands_do_not_write_over_what_they_read(tmp_path, run, vectors):
    dev, config = (
        shutil.copytree(DEV, tmp_path / "dev"),
        config_file(tmp_path, "he2017", dev=tmp_path / "dev"),
    )
    file = next(dev.iterdir())
    assert "overwritten" in refused("evaluate", run / "model.tar.gz", dev, "--output-file", file)
    assert "overwritten" in refused("build-vocab", config, config, "--force")
    assert "--force would delete" in refused("train", config, "-s", dev, "--force")


@pytest.mark.parametrize("command", ["train", "find-lr"])
def test_force_deletes_nothing_that_the_config_names(tmp_path, vectors, command):
    (folder := tmp_path / "run").mkdir()
    (folder / "vocabulary").mkdir()
    (folder / "vocabulary/tags.txt").touch()
    stored = f"{{vocabulary: {{type: 'from_files', directory: '{folder}/vocabulary'}}}}"
    for extra, source in [("{}", shutil.copy(vectors, folder)), (stored, vectors)]:
        config = config_file(tmp_path, "he2017", extra, vectors=source)
        assert "--force would delete" in refused(command, config, "-s", folder, "--force")
    config = config_file(tmp_path, "he2017", vectors=vectors)
    check(["train", str(config), "-s", str(folder), "--force"])


def test_no_stock_command_writes_over_a_file_that_it_reads_unnamed(tmp_path, run):
    (props := tmp_path / "x.props").write_text("- (A0*)\nleave (V*)\n")
    (words := tmp_path / "x.words").write_text("We\nleft\n")
    (rolesets := tmp_path / "rolesets.jsonl").write_text("")
    archive, options = run / "model.tar.gz", json.dumps({"rolesets": str(rolesets)})
    for *command, output in [
        ("predict", archive, props, "--use-dataset-reader", words),
        ("evaluate", archive, props, words),
        ("evaluate", archive, json.dumps({"mine": str(props)}), props),
        ("predict", run, words, run / "config.json"),
        ("predict", archive, words, "--predictor-args", options, rolesets),
    ]:
        assert "overwritten" in refused(*command, "--output-file", output)
    config = config_file(tmp_path, "he2017", f"{{model+: {{pretrained_file: '{archive}'}}}}")
    assert "overwritten" in refused("build-vocab", config, archive, "--force")


def test_a_bad_corpus_is_named_before_predict_empties_its_output(tmp_path, run):
    (corpus := tmp_path / "in.txt").write_bytes(b"We - (A0*)\nl\xe9ft leave (V*)\n")
    command = ["predict", run / "model.tar.gz", corpus, "--use-dataset-reader"]
    assert f"{corpus}:2: " in refused(*command, "--output-file", tmp_path / "out")


@pytest.mark.slow
def test_bad_training_data_ends_without_a_traceback(tmp_path, vectors):
    (corpus := tmp_path / "in.txt").write_bytes(b"We - (A0*)\nl\xe9ft leave (V*)\n")
    config = config_file(tmp_path, "he2017", vectors=vectors, train=corpus)
    command = [sys.executable, "-m", "allennlp", "train", config, "-s", tmp_path / "run"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert f"error: {corpus}:2: this is not UTF-8" in done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr


def test_a_missing_or_undecodable_input_is_named_before_any_output(tmp_path, run):
    command = ["predict", run / "model.tar.gz", source := tmp_path / "in.jsonl"]
    assert "no such file" in refused(*command)
    source.write_bytes(GOOD.encode() + b'{"sentence": "caf\xe9"}\n')
    assert f"{source}:2: " in refused(*command)
    source.write_text(GOOD, "utf-16")
    assert "UTF-16" in refused(*command)


@pytest.mark.parametrize("name", ["../outside", "/tmp/outside", "..\\outside"])
def test_an_archive_whose_paths_lead_out_is_refused(tmp_path, name):
    with tarfile.open(archive := tmp_path / "model.tar.gz", "w:gz") as tar:
        tar.addfile(tarfile.TarInfo(name), io.BytesIO())
    assert "leads out of the archive" in refused("evaluate", archive, DEV)


@pytest.mark.parametrize("missing", [4, 5000])
def test_a_cut_archive_says_so_and_does_not_stay_in_the_cache(tmp_path, run, served, missing):
    (tmp_path / "model.tar.gz").write_bytes((run / "model.tar.gz").read_bytes()[:-missing])
    assert "cut short" in refused("evaluate", tmp_path / "model.tar.gz", DEV)
    assert "cut short" in refused("evaluate", url := f"{served}/model.tar.gz", DEV)
    assert all(file.stat().st_size < 5000 for file in (tmp_path / "cache").iterdir())
    shutil.copy(run / "model.tar.gz", tmp_path)
    assert archives.config_of(url)["model"]["type"] == "adversarial_tagger"


def test_a_downloaded_archive_is_read_through_once(tmp_path, run, served, monkeypatch):
    shutil.copy(run / "model.tar.gz", tmp_path)
    monkeypatch.setattr(tarfile, "open", spy := Mock(wraps=tarfile.open))
    check(["evaluate", url := f"{served}/model.tar.gz", str(DEV)])
    with archives.as_archive(url):
        assert spy.call_count == 1


@pytest.mark.slow
def test_failed_lines_have_numbers_and_an_exit_status_and_leave_a_corpus_valid(tmp_path, run):
    (source := tmp_path / "in.jsonl").write_text(f"{GOOD}\n\nnot JSON\n{GOOD}")
    command = [
        "predict",
        run / "model.tar.gz",
        source,
        "--silent",
        "--output-file",
        tmp_path / "out",
    ]
    command += ["--predictor-args", '{"output_format": "conll2005"}']
    done = subprocess.run(
        [sys.executable, "-m", "allennlp", *command], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert f"{source}:4: not JSON" in done.stderr
    assert "1 of 3 lines got no labels" in done.stderr
    assert [sentence.words[0] for sentence in read(tmp_path / "out")] == ["Chop", "Chop"]


def test_evaluate_takes_a_batch_size(allennlp, run, tmp_path):
    arguments = ["--batch-size", 7, "--output-file", tmp_path / "out"]
    allennlp("evaluate", run / "model.tar.gz", DEV, *arguments)
    expected = json.loads((run / "metrics.json").read_text())["best_validation_fmax"]
    assert json.loads((tmp_path / "out").read_text())["f1"] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["he2017_adv", "adan", "liu2015", "transformer_adv"])
def test_find_lr_draws_its_curve(allennlp, tmp_path, vectors, bert, name):
    source = {"model_name": bert} if name == "transformer_adv" else {"vectors": vectors}
    config = config_file(tmp_path, name, layers=1, hidden=8, **source)
    allennlp("find-lr", config, "-s", tmp_path / "lr", "--num-batches", 12, "--end-lr", 0.01)
    assert (tmp_path / "lr/lr-losses.png").stat().st_size


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine's GPU works")
def test_find_lr_takes_no_gpu_that_torch_cannot_run_on(
    allennlp, tmp_path, vectors, monkeypatch, caplog
):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    stock = find_learning_rate.find_learning_rate_model
    monkeypatch.setattr(find_learning_rate, "find_learning_rate_model", stock)  # to put it back
    working_device.cache_clear()
    config = config_file(tmp_path, "he2017", layers=1, hidden=8, vectors=vectors)
    command = ["find-lr", str(config), "-s", str(tmp_path / "lr"), "--num-batches", "12"]
    check(command)
    with caplog.at_level(logging.INFO, "advsrl_plugin"):
        allennlp(*command, "--end-lr", 0.01)
    assert "Training on the CPU" in caplog.text


def test_the_other_stock_commands_run(allennlp, tmp_path, vectors, run):
    config = config_file(tmp_path, "he2017_adv", vectors=vectors, layers=1, hidden=8)
    assert str(len(read(TRAIN))) in allennlp("count-instances", config)
    allennlp("build-vocab", config, tmp_path / "vocab.tar.gz")
    with tarfile.open(tmp_path / "vocab.tar.gz") as tar:
        assert "clusters_attachment.txt" in tar.getnames()
    assert "roles.output.weight" in allennlp("diff", run / "best.th", run / "best.th")
    assert "best_epoch" in allennlp("print-results", run, "-k", "best_epoch")
    allennlp("train", config, "-s", tmp_path / "dry", "--dry-run")
    assert (tmp_path / "dry/vocabulary").is_dir()
