"""The experiments in which the domains differ, and the script that makes their data."""

import runpy

import pytest

from advsrl.annotation import Argument, Predicate, Sentence
from advsrl_plugin.comparison.experiment import Experiment
from tests.helpers import ROOT, SHARED, needs_shared, read

SCRIPT = runpy.run_path(str(ROOT / "experiments/make_shifts.py"))


def test_a_transcript_keeps_each_argument_on_its_spoken_words():
    written = '" Well , Ann paid $ 5 , I hear ! "'
    parts = [("AM-DIS", 1, 3), ("A0", 3, 4), ("A1", 5, 7), ("AM-ADV", 7, 10), ("A2", 10, 12)]
    predicate = Predicate(((4, 5),), "pay", "pay.01", tuple(Argument(*part) for part in parts))
    spoken = SCRIPT["transcribed"](Sentence(tuple(written.split()), (predicate,)))
    assert " ".join(spoken.words) == "well ann paid $ 5 i hear"
    [moved] = spoken.predicates
    assert [(a.role, spoken.phrase(a.start, a.end)) for a in moved.parts()] == [
        ("AM-DIS", "well"),
        ("A0", "ann"),
        ("V", "paid"),
        ("A1", "$ 5"),
        ("AM-ADV", "i hear"),
    ]


@pytest.mark.parametrize("name", ["genres", "speech", "french"])
def test_every_variant_has_the_same_budget_and_only_gold_reads_the_targets_labels(name):
    arguments = {"data": "d", "teacher": "t", "steps": "60", "seeds": "2"}
    experiment = Experiment.from_file(ROOT / f"experiments/{name}.jsonnet", arguments)
    source, target = "d/source_train.jsonl", "d/target_train.jsonl"
    assert {name: c["train_data_path"] for name, c in experiment.variants.items()} == {
        "baseline": source,
        "adversary": {"labelled": source, "unlabelled": target},
        "taught": {"labelled": source, "taught": target},
        "gold": [source, target],
    }
    for config in experiment.variants.values():
        assert config["trainer"]["num_epochs"] * config["data_loader"]["batches_per_epoch"] == 60
        assert config["validation_data_path"] == "d/source_dev.jsonl"


@needs_shared
def test_the_french_target_has_every_sentence_once(tmp_path):
    shift = SCRIPT["french"](SHARED / "ewt", SHARED / "up")
    SCRIPT["write"]({name: shift[name] for name in ("target_train", "target_test")}, tmp_path)
    train, test = (read(tmp_path / f"target_{s}.jsonl", "srl_jsonl") for s in ("train", "test"))
    assert (len(train), len(test)) == (1000, 894)
    assert sum(len(s.predicates) for s in train + test) == 3043 + 635
