import json

import pytest

GOLD = "a - (A0*)\nb go (V*)\nc - (A1*\nd - *)\n"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "gold").write_text(GOLD)
    (tmp_path / "system").write_text("- (A0*)\ngo (V*)\n- (A1*)\n- (A2*)\n")
    return tmp_path / "gold", tmp_path / "system"


def test_the_table(allennlp, files):
    rows = [line.split() for line in allennlp("srl-score", *files).splitlines()]
    assert ["Overall", "1", "2", "1", "33.33", "50.00", "40.00"] in rows
    assert ["A1", "0", "1", "1", "0.00", "0.00", "0.00"] in rows


def test_json(allennlp, files):
    scores = json.loads(allennlp("srl-score", *files, "--format", "conll2005", "--json"))
    assert [scores[key] for key in ("precision", "recall", "f1")] == pytest.approx(
        [1 / 3, 0.5, 0.4]
    )
    assert scores["roles"]["A2"]["excess"] == 1


def test_bad_input_is_one_line_and_no_traceback(allennlp, files):
    files[1].write_text(GOLD.replace("d - *)", "d - *"))
    with pytest.raises(SystemExit, match=r"error: .*system:3: the span \(A1\* .* never closed"):
        allennlp("srl-score", *files)


def test_a_blind_file_is_no_gold(allennlp, tmp_path):
    (tmp_path / "blind").write_text("1 Go" + " _" * 10 + " Y\n\n1 No" + " _" * 11)
    with pytest.raises(SystemExit, match="no annotated predicates"):
        allennlp("srl-score", tmp_path / "blind", tmp_path / "blind", "--format", "conll2009")


def test_each_side_has_its_encoding_and_spelling(allennlp, files):
    text = GOLD.replace("a -", "é -")
    files[0].write_text(text, encoding="utf-16")
    files[1].write_text(text.replace("(A", "(ARG"), encoding="utf-8")
    with pytest.raises(SystemExit, match=r"gold:1: .* looks like UTF-16"):
        allennlp("srl-score", *files)
    encodings = ["--encoding", "utf-16", "--system-encoding", "utf-8"]
    assert json.loads(allennlp("srl-score", *files, *encodings, "--json"))["f1"] == 1
