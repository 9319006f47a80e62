import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsrl.lexicon import spelling
from advsrl.text.splitter import TextSplitter

ENGLISH = TextSplitter("en")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can't, she won\u2019t; WE DON'T", "I ca n't , she wo n\u2019t ; WE DO N'T"),
        ("a well-known non-profit e-mail", "a well - known non-profit e-mail"),
        ("Call 555-0142 by 9:30pm!!!", "Call 555-0142 by 9:30 pm !!!"),
        ("\u201cYes\u201d--and/or 3-4 days", "\u201c Yes \u201d -- and / or 3 - 4 days"),
        ("(so)\u2014'we'", "( so ) \u2014 ' we '"),
        ("\ufeffThey wed.", "They wed ."),
    ],
)
def test_words_are_those_of_the_treebank(text, words):
    assert ENGLISH.sentence(text).words == tuple(words.split())


@pytest.mark.parametrize(
    "sentences",
    [
        ["He left.", '"Why?" she asked.', "(Mr. Lee knew.)", "Wow!!!", "So... it goes"],
        ["no capitals here.", "are you sure?", "yes!!", "none at all."],
        ["A line that is\nwrapped."],
    ],
)
def test_sentences(sentences):
    assert [s.text for s in ENGLISH.sentences(" ".join(sentences))] == sentences


def test_french():
    first, second = TextSplitter("fr").sentences("« Qu\u2019il parte ! » Il l'a dit.")
    assert first.words == ("«", "Qu\u2019", "il", "parte", "!", "»")
    assert second.words == ("Il", "l'", "a", "dit", ".")


def test_a_long_run_without_spaces_is_one_word():
    assert len(ENGLISH.sentence("see " + "(*)" * 30_000).words) == 2


PARTS = [
    "a",
    "It",
    "'s",
    "\u2019",
    "\u201c",
    '"',
    ".",
    "!",
    "-",
    " ",
    "\n",
    "\t",
    "\xa0",
    "🎉",
    "é",
]


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
def test_every_visible_character_is_in_one_word_at_its_own_offset(text):
    sentences = ENGLISH.sentences(text)
    assert all(sentence.words for sentence in sentences)
    offsets = [span for sentence in sentences for span in sentence.offsets]
    assert [text[a:b] for a, b in offsets] == [w for s in sentences for w in s.words]
    assert [n for a, b in offsets for n in range(a, b)] == [
        n for n, character in enumerate(text) if not character.isspace()
    ]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_decomposed_accents_split_as_composed_ones(language):
    text = "Zoë's café-crème a été payé. Él llegó \u0301 a\u0301\u0302\u0303."
    decomposed = unicodedata.normalize("NFD", text)
    first, second = (TextSplitter(language).sentences(t) for t in (text, decomposed))
    assert [spelling(s.words) for s in first] == [spelling(s.words) for s in second]
    words = [decomposed[start:end] for s in second for start, end in s.offsets]
    assert "".join(words) == decomposed.replace(" ", "")
