"""What is put right or refused before training starts."""

import logging
from dataclasses import replace

import pytest
import torch
from allennlp.commands.train import TrainModel, train_model
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError

from advsrl.formats.fitting import map_predicates
from advsrl.roles import long_role
from advsrl_plugin import FORMATS, InputError
from advsrl_plugin.data.sentence_field import sentence_of
from advsrl_plugin.devices import working_device
from tests.helpers import DEV, ROOT, TRAIN, read
from tests.plugin.helpers import epoch_metrics, prepare, tiny_config, train


def rewritten(path, sentences, spell=str):
    def respelt(p):
        return replace(p, arguments=tuple(replace(a, role=spell(a.role)) for a in p.arguments))

    lines = (FORMATS["conll2005"].write(map_predicates(s, respelt)) for s in sentences)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def words(loader):
    return sorted(sentence_of(instance).words for instance in loader.iter_instances())


def test_both_spellings_of_a_role_train_and_score_alike(tmp_path, vectors):
    sentences = read(TRAIN)
    mixed = [
        rewritten(tmp_path / "short.txt", sentences[:90]),
        rewritten(tmp_path / "long.txt", sentences[90:], long_role),
    ]
    data = {
        "plain": (TRAIN, DEV),
        "mixed": (mixed, rewritten(tmp_path / "dev", read(DEV), long_role)),
    }
    quick = "{trainer+: {optimizer+: {lr: 0.02}, learning_rate_scheduler: null}}"
    results = []
    for name, (source, dev) in data.items():
        config = tiny_config(tmp_path, vectors, "he2017", quick, train=source, dev=dev, epochs=3)
        train_model(config, tmp_path / name)
        keys = ("fmax", "tag_loss", "calibration_error")
        results.append([epoch_metrics(tmp_path / name, f"validation_{key}")[-1] for key in keys])
    assert results[0] == results[1]
    assert results[0][0] > 0


@pytest.mark.parametrize("by_override", [False, True])
def test_real_data_without_dev_holds_out_a_part_of_itself(tmp_path, vectors, by_override):
    mine = str(rewritten(tmp_path / "mine.txt", read(TRAIN)))
    config = tiny_config(
        tmp_path, vectors, **{} if by_override else {"train": mine, "format": "conll2005"}
    )
    if by_override:
        config["train_data_path"] = mine
    trainer = TrainModel.from_params(config, serialization_dir=str(tmp_path), local_rank=0).trainer
    kept, held_out = words(trainer.data_loader), words(trainer._validation_data_loader)
    assert sorted(kept + held_out) == sorted(sentence.words for sentence in read(TRAIN))
    assert 5 < len(held_out) < 25


def test_dev_that_is_a_copy_of_train_is_refused(tmp_path, vectors):
    with pytest.raises(ConfigurationError, match="114 of the 114 dev sentences are training"):
        prepare(tmp_path, vectors, "he2017", dev=rewritten(tmp_path / "copy.txt", read(TRAIN)))


def test_dev_roles_that_training_lacks_stop_the_run(tmp_path, vectors):
    dev = rewritten(tmp_path / "dev.txt", read(DEV), str.lower)
    with pytest.raises(ConfigurationError, match=r"training data lacks, such as a1 \(\d+ times\)"):
        prepare(tmp_path, vectors, "he2017", dev=dev)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("he2017", {"language": "english"}, "language must be a code"),
        ("he2017", {"epochs": 0}, "epochs must be at least 1"),
        ("he2017", {"reader": {"max_unlabelled": 5}}, "there is none"),
        ("he2017_adv", {"domains": "gold", "clusters": 3}, "clusters would have no effect"),
        ("he2017_adv", {"max_lambda": -1}, "cannot be negative"),
        ("transformer", {"transformer_layers": 3}, "has 2 layers"),
        ("transformer", {"task": "frames"}, "does not hold frames"),
        ("transformer", {"learning_rate": 0}, "above 0"),
        ("transformer", {"adapters": 0}, "at least 1"),
        ("transformer", {"unlabelled": "text"}, "must be given together"),
        ("transformer", {"teacher": "small"}, "must be given together"),
    ],
)
def test_an_argument_that_cannot_be_meant_is_refused(
    tmp_path, vectors, bert, name, arguments, cause
):
    with pytest.raises((RuntimeError, ConfigurationError, InputError), match=cause):
        prepare(tmp_path, bert if name == "transformer" else vectors, name, **arguments)


def test_confidences_that_no_dev_data_calibrated_say_so(tmp_path, vectors, predictor):
    assert "calibrated" not in predictor.predict("We sold it.")
    assert train(tmp_path, vectors, dev=None).predict("We sold it.")["calibrated"] is False


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine's GPU works")
def test_a_gpu_that_torch_cannot_run_on_is_not_taken(tmp_path, vectors, monkeypatch, caplog):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    working_device.cache_clear()
    with caplog.at_level(logging.INFO, "advsrl_plugin"):
        assert prepare(tmp_path, vectors, "he2017").trainer.cuda_device.type == "cpu"
    assert "cannot run on GPU 0" in caplog.text
    assert "Training on the CPU" in caplog.text


def test_the_configs_know_the_task_of_every_format(tmp_path):
    tasks = {name: layout.task for name, layout in FORMATS.items() if name != "conll2005_props"}
    data = f"(import '{ROOT}/training_configs/lib/data.libsonnet')"
    (tmp_path / "tasks.jsonnet").write_text(f"{{[f]: {data}.task(f, null) for f in {list(tasks)}}}")
    assert Params.from_file(tmp_path / "tasks.jsonnet").as_dict() == tasks
