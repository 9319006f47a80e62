import json
import shutil

import pytest
from allennlp.predictors import Predictor

from advsrl.formats import srl_jsonl
from advsrl_plugin.comparison.report import write_report
from advsrl_plugin.comparison.store import Comparison
from tests.helpers import ROOT, read, roles

STORED = ROOT / "tests/stored"
MODELS = sorted(archive.parent.name for archive in STORED.glob("*/model.tar.gz"))


def stored_answers(name):
    lines = (STORED / name / "predictions.jsonl").read_text(encoding="utf-8").splitlines()
    return list(map(json.loads, lines))


def confidences(answers):
    parts = (x for a in answers for p in a["predicates"] for x in (p, *p["arguments"]))
    return [part["confidence"] for part in parts]


@pytest.mark.parametrize("name", MODELS)
def test_an_archive_predicts_as_it_did(name):
    expected = stored_answers(name)
    predictor = Predictor.from_path(STORED / name / "model.tar.gz")
    found = predictor.predict_batch_json([{"words": answer["words"]} for answer in expected])
    assert any(predicate["arguments"] for a in expected for predicate in a["predicates"])
    assert list(map(roles, found)) == list(map(roles, expected))
    assert [answer["verbs"] for answer in found] == [answer["verbs"] for answer in expected]
    if not name.startswith("0.1.0"):  # see the changelog
        assert confidences(found) == pytest.approx(confidences(expected), abs=1e-3)


@pytest.mark.parametrize("name", MODELS)
def test_srl_jsonl_opens_whole(name):
    sentences = read(STORED / name / "predictions.jsonl", "srl_jsonl")
    for sentence, answer in zip(sentences, stored_answers(name), strict=True):
        del answer["verbs"]
        for predicate in answer["predicates"]:
            for argument in predicate["arguments"]:
                argument.pop("name", None)  # like `verbs`, it follows from the rest
        assert srl_jsonl.to_json(sentence) == answer | {"domain": "predictions"}


@pytest.mark.parametrize("name", ["0.2.0-comparison", "0.4.0-comparison"])
def test_a_comparison_opens_and_gives_its_report(tmp_path, name):
    folder = shutil.copytree(STORED / name, tmp_path / "comparison")
    comparison = Comparison(folder)
    assert {variant: list(runs) for variant, runs in comparison.runs.items()} == {
        "plain": [1],
        "clusters": [1],
    }
    f1 = comparison.first("clusters").result["tests"]["dev"]["metrics"]["f1"]
    assert f"{100 * f1:.1f}" in write_report(folder).read_text(encoding="utf-8")
