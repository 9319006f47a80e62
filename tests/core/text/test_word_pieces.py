"""Word pieces against what each kind of tokenizer gives the running text."""

import json
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from hypothesis import given
from hypothesis import strategies as st

from advsrl.text.piece_batch import lay_out
from advsrl.text.word_pieces import WordPieces, _tokenizer

MODELS = {
    "wordpiece": "sentence-transformers/all-MiniLM-L6-v2",
    "byte-level": "FacebookAI/roberta-base",
    "sentencepiece": "google-t5/t5-small",
}
TEXT = 'Nobody said, "The well-known mill (an old one) is ours." Why not?'
WORDS = 'Nobody said , " The well - known mill ( an old one ) is ours . " Why not ?'.split()  # noqa: SIM905


@pytest.fixture(scope="module", params=MODELS)
def rules(request):
    data = json.loads(Path(hf_hub_download(MODELS[request.param], "tokenizer.json")).read_bytes())
    return json.dumps(data | {"padding": None, "truncation": None})


@pytest.fixture(scope="module")
def pieces(rules):
    added = json.loads(rules)["added_tokens"]
    unknown = next(token["id"] for token in added if "unk" in token["content"].lower())
    return WordPieces(rules, max_length=16, unknown=unknown, version=2)


def test_words_get_the_pieces_of_the_running_text(rules, pieces):
    # A piece that spans two words, as `."` may, belongs to neither. So the text has a seam there.
    tokenizer = _tokenizer(rules)
    expected = tokenizer.encode("a " + TEXT.replace('."', "."), add_special_tokens=False).ids
    found = pieces(["a", *WORDS])
    del found[WORDS.index("Why")]
    assert [*chain(*found[1:])] == expected[
        len(tokenizer.encode("a", add_special_tokens=False).ids) :
    ]


def test_treebank_and_curly_spellings_give_the_same_pieces(pieces):
    treebank = "`` Go -LRB- now -RRB- '' , she 's said -LSB- sic -RSB-"
    plain = '" Go ( now ) " , she \'s said [ sic ]'
    curly = "\u201c Go ( now ) \u201d , she \u2019s said [ sic ]"
    assert pieces(treebank.split()) == pieces(plain.split()) == pieces(curly.split())


def test_any_word_has_a_few_pieces_and_none_is_special(pieces):
    for word in pieces(["\u200b", "-" * 2000, "[SEP]", "</s>", "🎉"]):
        assert 1 <= len(word) <= 8
    assert not {*pieces.prefix, *pieces.suffix} & {*chain(*pieces(["[SEP]", "[CLS]", "</s>"]))}


@given(st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=20), min_size=1, max_size=4))
def test_a_batch_gives_each_word_its_own_pieces(pieces, sizes):
    counts = np.zeros((len(sizes), max(map(len, sizes))), int)
    for row, sentence in zip(counts, sizes, strict=True):
        row[: len(sentence)] = sentence
    ids = [[1000 * (n + 1) + k for k in range(sum(sentence))] for n, sentence in enumerate(sizes)]
    batch = lay_out(ids, counts, pieces, row_step=16, grid_step=8)
    assert (len(batch.ids) % 16, batch.mask.shape[1] % 8) == (0, 0)
    assert batch.mask.sum(axis=1).max() <= 16
    assert batch.ids[batch.word_rows][batch.word_weights > 0].tolist() == [*chain(*ids)]
    assert (batch.ids[batch.sources].ravel()[batch.places] == batch.ids).all()
    assert np.allclose(batch.word_weights.sum(axis=2), counts > 0)
