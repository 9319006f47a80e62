import json
import shutil
from dataclasses import replace

import pytest
import torch
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from advsrl.formats.fitting import map_predicates
from advsrl_plugin import FORMATS
from advsrl_plugin.finetuning import Data, finetuning_config
from tests.helpers import DEV, FIXTURES, TRAIN, read, roles
from tests.plugin.helpers import train, with_trees

FEW_BATCHES = json.dumps({"data_loader.batch_sampler.min_batches": 8})


def write(path, sentences):
    path.write_text("".join(map(FORMATS["srl_jsonl"].write, sentences)), encoding="utf-8")
    return path


def with_new_role(predicate):
    renamed = (replace(a, role=a.role.replace("A0", "Doer")) for a in predicate.arguments)
    return replace(predicate, arguments=tuple(renamed))


def test_learns_a_new_role_keeps_the_old_ones_and_stands_alone(allennlp, run, tmp_path):
    old = shutil.copy(run / "model.tar.gz", tmp_path / "old.tar.gz")
    mine = write(tmp_path / "mine.jsonl", [map_predicates(s, with_new_role) for s in read(DEV)])
    arguments = ["--format", "srl_jsonl", "--epochs", 6]
    allennlp("srl-finetune", old, mine, "-s", tmp_path / "new", *arguments)
    old.unlink()
    predictor = Predictor.from_path(tmp_path / "new/model.tar.gz")
    [(_, sense, arguments)] = roles(predictor.predict("The bank raised its rates on Monday."))
    assert (sense, arguments[:2]) == ("raise.01", [("Doer", [0, 2]), ("A1", [3, 5])])


@pytest.mark.parametrize(
    ("name", "format"), [("transformer_adv", "framenet"), ("kim2016", "conll2009")]
)
def test_at_a_rate_of_zero_each_label_keeps_its_weights(
    allennlp, tmp_path, vectors, bert, name, format
):
    source = bert if name == "transformer_adv" else vectors
    data = {"train": FIXTURES / format / "dev", "dev": None, "format": format, "epochs": 2}
    extra = {"unlabelled": FIXTURES / "text"}
    old = train(tmp_path, source, name, **data, **extra)._model
    arguments = ["-s", tmp_path / "new", "--rate", 0, "--epochs", 1, "-o", FEW_BATCHES]
    allennlp("srl-finetune", tmp_path / "run/model.tar.gz", FIXTURES / format / "train", *arguments)
    new = load_archive(tmp_path / "new/model.tar.gz").model

    assert new.roles.tags[: len(old.roles.tags)] == old.roles.tags != new.roles.tags
    torch.testing.assert_close(new.encoder.state_dict(), old.encoder.state_dict())
    for pair, row in old.senses._ids.pair_ids.items():
        assert new.senses.pairs.weight[new.senses._ids.pair_ids[pair]].equal(
            old.senses.pairs.weight[row]
        )
    if format == "framenet":
        assert any(new.roles.tag_sets.frames[f] != n for f, n in old.roles.tag_sets.frames.items())
        for frame, row in old.roles.tag_sets.frames.items():
            scales = new.roles.scales.weight[new.roles.tag_sets.frames[frame]]
            assert scales.equal(old.roles.scales.weight[row])


def test_refuses_before_it_writes(allennlp, run, tmp_path):
    with pytest.raises(SystemExit, match="new or empty folder"):
        allennlp("srl-finetune", run / "model.tar.gz", TRAIN, "-s", run)
    with pytest.raises(SystemExit, match=r"expected a whole model\.tar\.gz"):
        allennlp("srl-finetune", run / "config.json", TRAIN, "-s", tmp_path / "new")
    with pytest.raises(SystemExit, match="no such file"):
        allennlp("srl-finetune", run / "model.tar.gz", "absent", "-s", tmp_path / "new")
    for format, message in [
        ("srl_jsonl", "read as srl_jsonl; --format"),
        ("conll2009", "the model labels spans"),
        ("srl_text", "no labelled predicate"),
    ]:
        arguments = [FIXTURES / "text", "-s", tmp_path / "new", "--format", format]
        with pytest.raises(SystemExit, match=message):
            allennlp("srl-finetune", run / "model.tar.gz", *arguments)
    assert not any(tmp_path.iterdir())


def test_a_second_spelling_of_a_role_is_the_same_role(allennlp, run, archive, tmp_path):
    (mine := tmp_path / "mine.txt").write_text("We - (ARG0*)\nleft leave (V*)\n")
    allennlp("srl-finetune", run / "model.tar.gz", mine, "-s", tmp_path / "new", "--epochs", 1)
    predictor = Predictor.from_path(tmp_path / "new/model.tar.gz")
    assert predictor._model.roles.tags == archive.model.roles.tags
    assert predictor.predict("We left.")["calibrated"] is False  # no dev data has fitted it anew


def test_a_scaffold_keeps_its_weights_when_new_trees_bring_new_labels(allennlp, tmp_path, bert):
    data = with_trees(tmp_path)
    old = train(tmp_path, bert, "transformer_adv", train=data)._model.scaffold.state_dict()
    data.write_text(data.read_text("utf-8").replace("NN", "NEW"), "utf-8")
    arguments = ["-s", tmp_path / "new", "--rate", 0, "--epochs", 1, "-o", FEW_BATCHES]
    allennlp("srl-finetune", tmp_path / "run/model.tar.gz", data, *arguments)
    new = load_archive(tmp_path / "new/model.tar.gz").model.scaffold.state_dict()
    assert len(new["edges.0.output.bias"]) == len(old["edges.0.output.bias"]) + 1
    torch.testing.assert_close({name: new[name][: len(old[name])] for name in old}, old)


def test_the_model_may_be_a_url(allennlp, run, archive, tmp_path, served):
    shutil.copy(run / "model.tar.gz", tmp_path)
    arguments = [DEV, "-s", tmp_path / "new", "--rate", 0, "--epochs", 1, "-o", FEW_BATCHES]
    with pytest.raises(SystemExit, match=r"absent\.tar\.gz: cannot download it"):
        allennlp("srl-finetune", f"{served}/absent.tar.gz", *arguments)
    allennlp("srl-finetune", f"{served}/model.tar.gz", *arguments)
    shutil.rmtree(tmp_path / "cache")
    new = load_archive(tmp_path / "new/model.tar.gz").model
    torch.testing.assert_close(new.encoder.state_dict(), archive.model.encoder.state_dict())


@pytest.mark.parametrize(
    ("model", "given", "expected"),
    [("small", None, 1.5e-5), ("small", 1, 3e-4), ("small", 0, 0), ("large", None, 2e-4)],
)
def test_a_transformer_without_adapters_has_a_lower_rate(model, given, expected):
    data = Data(str(DEV), None, "conll2005", None, None)
    optimizer = finetuning_config(model, data, 1, 0.5, given)["trainer"]["optimizer"]
    rates = [optimizer["lr"], optimizer["parameter_groups"][1][1]["lr"]]
    assert rates == pytest.approx([1e-3, expected])
