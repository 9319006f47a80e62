"""AllenNLP's own commands on our configs and archives, and the guard before them."""

import functools
import http.server
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import threading

import pytest

from advsrl_plugin import InputError, archives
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
def test_a_cut_archive_says_so_and_does_not_stay_in_the_cache(tmp_path, run, monkeypatch, missing):
    (tmp_path / "model.tar.gz").write_bytes((run / "model.tar.gz").read_bytes()[:-missing])
    assert "cut short" in refused("evaluate", tmp_path / "model.tar.gz", DEV)
    cache = tmp_path / "cache"
    monkeypatch.setattr(
        archives, "cached_path", functools.partial(archives.cached_path, cache_dir=cache)
    )
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}/model.tar.gz"
            assert "cut short" in refused("evaluate", url, DEV)
            assert all(file.stat().st_size < 5000 for file in cache.iterdir())
            shutil.copy(run / "model.tar.gz", tmp_path)
            assert archives.config_of(url)["model"]["type"] == "adversarial_tagger"
        finally:
            server.shutdown()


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
