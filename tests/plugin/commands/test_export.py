"""A model folder against the archive that it was made from."""

import json
import shutil
from dataclasses import replace

import huggingface_hub
import pytest

import advsrl
from advsrl.folders.weights import base_model_file
from advsrl.formats import srl_jsonl
from tests.helpers import FIXTURES, ROOT, read, roles
from tests.plugin.helpers import tiny_transformer, train

IN_FLOAT32 = """{
    data_loader+: {batch_sampler+: {min_batches: 15}},
    trainer+: {optimizer+: {lr: 0.02}, learning_rate_scheduler: null},
    model+: {
        embedder+: {token_embedders+: {transformer+: {precision: "float32"}}},
        encoder+: {precision: "float32"},
    },
}"""


def labels(model, format="conll2005"):
    """For given predicates, for found ones, and for a sentence beyond the transformer's length."""
    gold = [sentence for sentence in read(FIXTURES / format / "dev", format) if sentence.predicates]
    bare = [replace(sentence, predicates=None) for sentence in gold]
    long = advsrl.Sentence(tuple(word for sentence in gold[:8] for word in sentence.words))
    answers = list(map(srl_jsonl.to_json, advsrl.load(model).label([*gold, *bare, long])))
    assert sum(len(p["arguments"]) for answer in answers for p in answer["predicates"]) > 20
    confidences = [
        a["confidence"] for s in answers for p in s["predicates"] for a in p["arguments"]
    ]
    return list(map(roles, answers)), confidences


def assert_same(first, second):
    assert first[0] == second[0]
    assert first[1] == pytest.approx(second[1], abs=1e-3)


@pytest.mark.parametrize(
    ("name", "kind", "format"),
    [
        ("transformer_adv", "bert", "framenet"),
        ("transformer", "modernbert", "conll2009"),
    ],
)
def test_in_float32_a_folder_answers_as_its_archive(allennlp, tmp_path, name, kind, format):
    (base := tmp_path / "base").mkdir()
    data = {"train": f"fixtures/{format}/train", "format": format, "epochs": 3}
    train(tmp_path, tiny_transformer(base, kind), name, IN_FLOAT32, **data)
    shutil.rmtree(base)
    archive, folder = tmp_path / "run/model.tar.gz", tmp_path / "folder"
    allennlp("srl-export", archive, folder, "--precision", "float32")
    assert_same(labels(folder, format), labels(archive, format))
    allennlp("srl-archive", folder, tmp_path / "again.tar.gz")
    assert_same(labels(tmp_path / "again.tar.gz", format), labels(archive, format))
    assert not any(str(ROOT).encode() in file.read_bytes() for file in folder.iterdir())


def test_adapters_ship_alone_and_take_the_rest_from_the_base_model(allennlp, tmp_path):
    (base := tmp_path / "base").mkdir()
    arguments = {"adapters": 2, "learning_rate": 0.01, "epochs": 3}
    train(tmp_path, tiny_transformer(base, "roberta"), "transformer", IN_FLOAT32, **arguments)
    archive, folder = tmp_path / "run/model.tar.gz", tmp_path / "folder"
    allennlp("srl-export", archive, folder, "--precision", "float32", "--adapters-only")
    assert_same(labels(folder), expected := labels(archive))
    allennlp("srl-archive", folder, tmp_path / "again.tar.gz")
    assert_same(labels(tmp_path / "again.tar.gz"), expected)

    allennlp("srl-export", archive, merged := tmp_path / "merged")
    shutil.rmtree(base)
    with pytest.raises(advsrl.InputError, match="base model's weights are not there"):
        advsrl.load(folder)
    assert json.loads((merged / "manifest.json").read_text())["precision"] == "int8"
    same = sum(a == b for a, b in zip(labels(merged)[0], expected[0], strict=True))
    assert same > 0.7 * len(expected[0])


def test_a_base_model_that_cannot_be_downloaded_gets_a_clear_error(monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(advsrl.InputError, match="needs some/model from the Hugging Face hub"):
        base_model_file("some/model", "0" * 40)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("0.1.0-he2017_adv", "reads word vectors"), ("0.3.0-transformer_adv", "is a HighwayRnn")],
)
def test_an_archive_that_cannot_be_exported_is_told_why_and_still_labels(
    allennlp, tmp_path, name, cause
):
    archive = ROOT / "tests/stored" / name / "model.tar.gz"
    with pytest.raises(SystemExit, match=cause):
        allennlp("srl-export", archive, tmp_path / "folder")
    assert not any(tmp_path.iterdir())
    assert advsrl.load(archive)({"words": ["We", "sold", "it"], "predicates": [1]})["verbs"]
