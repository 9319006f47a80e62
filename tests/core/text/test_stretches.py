from itertools import accumulate, islice, repeat

import pytest

from advsrl.formats import srl_text
from advsrl.text.splitter import MAX_TEXT, TextSplitter
from advsrl.text.stretches import stretches

WRAPPED = (
    "The board met on Friday and heard from Prof.\nLee that the crane had sunk in the harbour.\n"
)


@pytest.mark.parametrize("unit", [WRAPPED, WRAPPED + "\n", "It sank fast. ", "on\n", "on ", "x"])
def test_stretches_are_the_document_however_it_arrives(unit):
    text = unit * (MAX_TEXT // len(unit) + 9)
    found = list(stretches(text.splitlines(keepends=True)))
    offsets, texts = zip(*found, strict=True)
    assert "".join(texts) == text
    assert list(offsets) == [0, *accumulate(map(len, texts[:-1]))]
    assert all(len(part) <= MAX_TEXT and part.endswith(unit) for part in texts)
    assert list(stretches(text[n : n + 7777] for n in range(0, len(text), 7777))) == found


def test_an_endless_document_streams():
    assert len(list(islice(stretches(repeat(WRAPPED)), 3))) == 3


def test_a_file_gives_the_sentences_of_its_text_with_their_lines(tmp_path):
    text = "\n" + WRAPPED * 700 + "\nThe com-\nmittee met."
    (path := tmp_path / "book.txt").write_text(text)
    found = list(srl_text.read(path))
    assert found == TextSplitter("en").sentences(text)
    assert [s.place for s in found] == [f"{path}:{n}" for n in (*range(2, 1402, 2), 1403)]
    assert all(text[slice(*s.chars(0, len(s.words)))] == s.text for s in found)
    assert srl_text.write(found[-1]) == "The committee met.\n"
