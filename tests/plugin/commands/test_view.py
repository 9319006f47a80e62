import json
import re

import pytest

from tests.helpers import DEV, read


def line(*arguments, words=("Ann", "sold", "the", "mill"), sense="sell.01"):
    listed = [{"role": role, "tokens": tokens} for role, *tokens in arguments]
    predicate = {"tokens": [1, 2], "sense": sense, "arguments": listed}
    return json.dumps({"words": words, "predicates": [predicate]})


def view(allennlp, folder, gold, predicted=None):
    (folder / "gold").write_text(gold)
    (folder / "predicted").write_text(predicted or "")
    both = ["--predicted", folder / "predicted"] if predicted else []
    allennlp("srl-view", folder / "gold", folder / "page.html", *both)
    return (folder / "page.html").read_text(encoding="utf-8")


def marks(page, kind=""):
    return re.findall(rf'<mark class="\w+{kind}">(.*?) <small>(.*?)</small>', page)


def test_shows_every_part_of_a_corpus_and_fetches_nothing(allennlp, tmp_path):
    allennlp("srl-view", DEV, tmp_path / "page.html", "--format", "conll2005")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    parts = [a.role for s in read(DEV) for p in s.predicates for a in p.parts()]
    assert [role for _, role in marks(page)] == parts
    assert not re.search(r"src=|url\(|https?:", page)


def test_marks_what_differs(allennlp, tmp_path):
    gold, predicted = line(("A0", 0, 1), ("A1", 2, 4)), line(("ARG0", 0, 1), ("A1", 3, 4))
    page = view(allennlp, tmp_path, gold, predicted)
    assert marks(page, " differs") == [("the mill", "A1"), ("mill", "A1")]


def test_overlapping_arguments_are_all_shown(allennlp, tmp_path):
    page = view(allennlp, tmp_path, line(("A1", 0, 4), ("A2", 3, 4)))
    assert marks(page) == [("Ann sold the mill", "A1"), ("mill", "A2")]


def test_text_stays_text(allennlp, tmp_path):
    markup = '"><img/onerror=x>'
    page = view(allennlp, tmp_path, line((markup, 0, 1), words=[markup, "b"], sense=markup))
    assert "<img" not in page
    assert page.count("&lt;img") == 4


def test_a_failure_leaves_no_page_and_inputs_are_safe(allennlp, tmp_path):
    with pytest.raises(SystemExit, match="it has 'Bo' for 'Ann'"):
        view(allennlp, tmp_path, line(), line(words=["Bo", "sold", "the", "mill"]))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["gold", "predicted"]
    with pytest.raises(SystemExit, match="would be overwritten"):
        allennlp("srl-view", tmp_path / "gold", tmp_path / "gold")


def test_another_encoding_and_a_words_layer_as_output(allennlp, tmp_path):
    (props := tmp_path / "x.props").write_text("- (A0*)\ngo (V*)\n")
    (words := tmp_path / "x.words").write_text("Zoé\nva\n", encoding="cp1252")
    options = ["--format", "conll2005", "--encoding", "cp1252"]
    with pytest.raises(SystemExit, match="would be overwritten"):
        allennlp("srl-view", props, words, *options)
    allennlp("srl-view", props, tmp_path / "page.html", *options)
    assert marks((tmp_path / "page.html").read_text(encoding="utf-8"))[0] == ("Zoé", "A0")
