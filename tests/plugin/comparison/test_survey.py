import pytest

from advsrl.annotation import Predicate, Sentence
from advsrl.formats import srl_jsonl
from advsrl_plugin import InputError
from advsrl_plugin.comparison.experiment import Experiment
from advsrl_plugin.comparison.survey import survey_all
from tests.helpers import SHARED, needs_shared

NEW = [f"Crew {n} did n't sail ." for n in range(20)]
OLD = ["Nobody here sold a boat ."]


def write(path, texts):
    predicates = (Predicate(((0, 1),), sense="sail.01", arguments=()),)
    sentences = (Sentence(tuple(text.split()), predicates) for text in texts)
    path.write_text("".join(map(srl_jsonl.write, sentences)), encoding="utf-8")
    return str(path)


def survey(train, test, format="srl_jsonl", allow=(), **more):
    config = {"dataset_reader": {"type": format, "teacher": "absent"}, "train_data_path": train}
    experiment = Experiment({"v": config | more}, {}, {"t": test}, [1], list(allow))
    return survey_all(experiment)["v"]


def test_a_tenth_passes_and_more_is_refused_unless_it_is_allowed(tmp_path):
    test = write(tmp_path / "test.jsonl", NEW)
    assert survey(write(tmp_path / "a.jsonl", NEW[5:7]), test).overlap["t"]["shared"] == 2
    train = write(tmp_path / "b.jsonl", NEW[5:8])
    with pytest.raises(InputError, match=r"test\.jsonl:6: 3 of the 20 .* t \(15\.0%\).* training"):
        survey(train, test)
    assert survey(train, test, allow=["t"]).overlap["t"]["shared"] == 3


@pytest.mark.parametrize("source", ["unlabelled", "taught"])
def test_raw_text_counts_whatever_its_case_and_punctuation(tmp_path, source):
    (text := tmp_path / "raw.txt").write_text("crew 1 didnt sail\n\n“CREW 2 didn\u2019t sail!”\n")
    train = {"labelled": write(tmp_path / "train.jsonl", [*OLD, NEW[1]]), source: str(text)}
    found = survey(train, write(tmp_path / "test.jsonl", NEW))
    assert found.overlap["t"]["shared_with"] == {"training": 1, source: 2}
    assert (found.overlap["t"]["shared"], found.predicates) == (2, {"sail.01": 2})
    with pytest.raises(InputError, match=f"in the training and {source} data of v"):
        survey(train, write(tmp_path / "test.jsonl", NEW[:5]))


def test_formulas_and_dev_sentences_are_counted_apart(tmp_path):
    formulas = ["Thanks .", "Thank you !", "Call me back ..."]
    train = write(tmp_path / "train.jsonl", OLD + formulas)
    test = write(tmp_path / "test.jsonl", NEW[:4] + formulas)
    found = survey(train, test, validation_data_path=test).overlap["t"]
    assert (found["sentences"], found["shared"], found["short_shared"]) == (4, 0, 3)
    assert found["shared_with"]["dev"] == 4


def test_a_test_set_without_labels_and_a_bad_reader_are_refused(tmp_path):
    train = write(tmp_path / "train.jsonl", OLD)
    (test := tmp_path / "test.jsonl").write_text('{"words": ["Hi"]}\n')
    with pytest.raises(InputError, match="has no labelled predicates"):
        survey(train, str(test))
    with pytest.raises(InputError, match=r"the variant v: .*jsnol"):
        survey(train, train, format="jsnol")


@needs_shared
def test_real_mail_and_court_talk_pass_though_they_repeat_formulas():
    for corpus, train, genre in (("ewt", "train", "email"), ("masc", "dev", "court")):
        paths = (f"{SHARED}/{corpus}/conll2005/{split}/{genre}*" for split in (train, "test"))
        found = survey(*paths, format="conll2005").overlap["t"]
        assert found["shared"] < 0.01 * found["sentences"]
        assert found["short_shared"] > 0.1 * found["short_sentences"]
