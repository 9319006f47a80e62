import re
import shutil

import pytest

from advsrl.annotation import Sentence
from advsrl_plugin.comparison.domain_analyses import label_distribution
from advsrl_plugin.comparison.report import write_report
from advsrl_plugin.comparison.store import SUMMARY, Comparison, Run, read_json, write_json
from advsrl_plugin.comparison.summary import markdown
from tests.helpers import ROOT


@pytest.fixture
def folder(tmp_path):
    """The variants plain and clusters, with one seed, tested on their dev set."""
    return shutil.copytree(ROOT / "tests/stored/0.4.0-comparison", tmp_path / "comparison")


def add_test_set(folder, name, lengthened):
    """A copy of dev, whose first `lengthened` sentences are longer than any of dev's."""
    summary = read_json(folder / SUMMARY)
    summary["tests"].append(name)
    for variant, scores in summary["variants"].items():
        run = Run(folder, variant, 1)
        for tests in (scores["tests"], run.result["tests"]):
            tests[name] = tests["dev"]
        write_json(run.result_file, run.result)
        run.write_features(name, run.features("dev"))
        for side in ("gold", "predicted"):
            sentences = run.sentences("dev", side)
            longer = [Sentence(s.words + ("w",) * 60, s.predicates) for s in sentences[:lengthened]]
            run.write_sentences(name, side, longer + sentences[lengthened:])
    write_json(folder / SUMMARY, summary)


def test_a_folder_of_an_earlier_release_gives_all_that_it_can(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/0.2.0-comparison", tmp_path / "old")
    (folder / "tables").mkdir()
    for name in ("gap-dropped.tex", "mine.tex"):
        (folder / "tables" / name).touch()
    page = write_report(folder).read_text(encoding="utf-8")
    assert re.findall(r'<h2 id="(\w+)"', page) == [
        *("results", "precision_recall", "complexity", "length", "training"),
        *("probe", "labels", "clusters"),
    ]
    assert "On dev, clusters scores 1.0 points of F1 above plain, but one seed" in page
    assert "Code and versions</b> needs" in page
    assert "clusters,plain,1,31.325,31.325,1.022" in (folder / "tables/results.csv").read_text(
        "utf-8"
    )
    assert [(folder / f"tables/{n}.tex").exists() for n in ("gap-dropped", "mine")] == [False, True]


def test_every_latex_table_has_the_cautions_as_comments(folder):
    write_report(folder)
    files = list(folder.glob("tables/*.tex"))
    assert folder / "tables/results.tex" in files
    for file in files:
        assert "\n% Caution: 28 of the 28 sentences of the test set dev" in file.read_text("utf-8")


def test_the_same_answers_in_every_seed_are_told_apart_from_a_tie(folder):
    summary = read_json(folder / SUMMARY)
    tie = {"mean": 0, "interval": [0, 0], "seeds": [1, 2]}
    summary["variants"]["clusters"]["tests"]["dev"]["difference"] = tie
    write_json(folder / SUMMARY, summary)
    for copy in ("plain/seed-2", "clusters/seed-2"):
        shutil.copytree(folder / "runs/plain/seed-1", folder / "runs" / copy)
    assert "clusters scores the same F1 as plain" in markdown(summary, folder)
    shutil.copy(
        folder / "runs/plain/seed-1/dev.predicted.jsonl.gz", folder / "runs/clusters/seed-1"
    )
    for text in (markdown(summary, folder), write_report(folder).read_text("utf-8")):
        assert "clusters gave the same answers as plain" in text
        assert "+0.0 to +0.0" not in text


def test_only_a_gap_with_many_unmatched_predicates_gets_a_caution(folder):
    add_test_set(folder, "near", lengthened=1)
    add_test_set(folder, "far", lengthened=15)
    page = write_report(folder, gap_from="dev").read_text("utf-8")
    assert re.findall(r"% of the predicates of (\w+) are unmatched", page) == ["far"]
    warned = [
        f.name for f in folder.glob("tables/*.tex") if "are unmatched" in f.read_text("utf-8")
    ]
    assert warned == ["gap-far.tex"]


def test_one_seed_is_promised_no_spread(folder):
    add_test_set(folder, "other", lengthened=0)
    page = write_report(folder).read_text("utf-8")
    for text in (page, markdown(read_json(folder / SUMMARY), folder)):
        assert "from one seed" in text
        assert not re.findall("standard deviation|95% interval|its band", text)


def test_the_count_of_roles_is_not_called_a_percentage(folder):
    section = label_distribution(Comparison(folder))
    head, row, *_ = section.tables[""]
    assert (head[1], type(row[1])) == ("count", int)
    assert "in percent of that count" in section.explanation


def test_the_captions_explain_dev_fmax_and_the_groups_of_predicates(folder):
    add_test_set(folder, "other", lengthened=0)
    page = write_report(folder).read_text("utf-8")
    assert page.index("Dev Fmax is the F1 on the dev data") < page.index("dev Fmax")
    assert "in the training data: never, 1 to 9 times, 10 to 99 times, or more" in page
