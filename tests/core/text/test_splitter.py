import re
import subprocess
import sys
import textwrap
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsrl.annotation import MAX_WORDS
from advsrl.lexicon import spelling
from advsrl.text.splitter import TextSplitter, sentence_tokens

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
        (
            "Dr. Lee paid $5.50 in the U.S., cannot go",
            "Dr. Lee paid $ 5.50 in the U.S. , can not go",
        ),
        ("Mail a.b@c.org (www.c.org/a_b_).", "Mail a.b@c.org ( www.c.org/a_b_ ) ."),
        ("O'Neil's dogs' 5kg, I dont :)", "O'Neil 's dogs ' 5 kg , I do nt :)"),
        ("Youre gonna say theyve won, SHES NOT", "You re gon na say they ve won , SHE S NOT"),
        ("its well, were lets, an IM", "its well , were lets , an IM"),
        ("We 'll see , it is n't -LRB- so", "We 'll see , it is n't -LRB- so"),
        ("2 * 3 * snake_case_name [1][2]", "2 * 3 * snake_case_name [ 1 ] [ 2 ]"),
        ("x[i][j] = f[a](b)", "x [ i ] [ j ] = f [ a ] ( b )"),
        ("**Lee**'s _big_ `win`, ***at ~~last~~***!", "Lee 's big win , at last !"),
        ('See [the *list*](http://a.org/b_(c) "List") [![x](y.png)](z).', "See the list x ."),
        ("The com-\nmittee's well-\r\nknown re\u00adport", "The committee 's well - known report"),
        ("pre-\nand post-\nWar, 3-\n4", "pre - and post-War , 3 - 4"),
        ("a private-\nsector govern-\nment", "a private - sector government"),
        ("a dog-\nsled, a dog-sled", "a dog - sled , a dog - sled"),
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
        ["Dr. Lee paid approx. 5 dollars.", "See Fig. 2 and Sec. 3."],
        ["J. R. Lee of Acme Inc. left the U.S. Army.", "She is in the U.S.", "He is not."],
        ["I said no.", "No. 5 is on p. 12 of vol. II, e.g. Table 3.", "So did I.", "Lee did not."],
        ["We met at 5 p.m. Monday, ate figs, nuts etc. and left at 9 p.m.", "Ann stayed."],
        ["Louis I. Lee left.", '"Go," he said. [2]', "Then x[i][j] grew."],
        [
            "It was cold...",
            "I left.",
            "...and so did she.",
            "See http://a.org/b",
            "It helps :)",
            "Go.",
        ],
        ["03/04/2020 09:15 AM", "Ann wrote on 03/04/2020 09:15 AM Eastern time."],
        ["As Lee et al. (2020) show, it works.[3]", "Great! :)", "Really."],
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
    "-",
    "!",
    " ",
    "\n",
    "\t",
    "\xa0",
    "🎉",
    "é",
]


# The marks of lists and rules, and hyphens at line ends, are left to the next test.
MARKED = re.compile(r"(?m)^\s*(-|a\.\s)|-\s*\n")


@given(
    st.lists(st.sampled_from(PARTS), max_size=30)
    .map("".join)
    .filter(lambda t: not MARKED.search(t))
)
def test_every_visible_character_is_in_one_word_at_its_own_offset(text):
    sentences = ENGLISH.sentences(text)
    assert all(sentence.words for sentence in sentences)
    offsets = [span for sentence in sentences for span in sentence.offsets]
    assert [text[a:b] for a, b in offsets] == [w for s in sentences for w in s.words]
    assert [n for a, b in offsets for n in range(a, b)] == [
        n for n, character in enumerate(text) if not character.isspace()
    ]


MARKUP = [
    "-",
    "- ",
    "# ",
    "**",
    "_",
    "[",
    "](#)",
    "|",
    "> ",
    "\r\n",
    "\u00ad",
    "\u0301",
    "com",
    "No",
]


@given(st.lists(st.sampled_from(PARTS + MARKUP), max_size=40).map("".join), st.integers(0, 9))
def test_markup_loses_no_letter_and_moves_no_offset(text, offset):
    document, sentences = " " * offset + text, ENGLISH.sentences(text, offset)
    for sentence in sentences:
        for n, word in enumerate(sentence.words):
            written = document[slice(*sentence.chars(n, n + 1))]
            assert sentence.phrase(n, n + 1) == written
            assert (word[0], word[-1], letters(word)) == (written[0], written[-1], letters(written))
    lost = letters(text).replace("a", "")  # "a. " marks a list's item
    assert letters("".join(w for s in sentences for w in s.words)).replace("a", "") == lost


def letters(text):
    return "".join(filter(str.isalpha, text))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_decomposed_accents_split_as_composed_ones(language):
    text = "Zoë's café-crème a été payé. Él llegó \u0301 a\u0301\u0302\u0303."
    decomposed = unicodedata.normalize("NFD", text)
    first, second = (TextSplitter(language).sentences(t) for t in (text, decomposed))
    assert [spelling(s.words) for s in first] == [spelling(s.words) for s in second]
    words = [decomposed[start:end] for s in second for start, end in s.offsets]
    assert "".join(words) == decomposed.replace(" ", "")


def texts(text):
    return [" ".join(sentence.words) for sentence in ENGLISH.sentences(text)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# Results\nThe team won.\n- They trained hard\n- They slept well",
            "Results/The team won ./They trained hard/They slept well",
        ),
        ("Results\n=======\nwe won\n\n---\n## Costs ##\nnone", "Results/we won/Costs/none"),
        (
            "Results\nThe team won the final after a long season.",
            "Results/The team won the final after a long season .",
        ),
        (
            "Steps:\n1. Mix the flour\n   and Greek salt\n2) bake it\n\u2022 eat\nThen rest.",
            "Steps :/Mix the flour and Greek salt/bake it/eat/Then rest .",
        ),
        ("| who | did |\n|---|:-:|\n| Lee | won |\nIt is so.", "who did/Lee won/It is so ."),
        ("Lee\twon it\nann\tlost it.", "Lee won it/ann lost it ."),
        ("Ann wrote:\n> We sold the\n> house.\nfine", "Ann wrote :/We sold the house ./fine"),
        ("The team won\nThey slept well\nAnn left", "The team won/They slept well/Ann left"),
        (
            "we won it\nthey all slept well that night\nok",
            "we won it/they all slept well that night/ok",
        ),
        (
            'He said , " Go . "\nWe have figs etc.\nAnn left .',
            'He said , " Go . "/We have figs etc ./Ann left .',
        ),
    ],
)
def test_lines_that_end_a_sentence(text, expected, line_end):
    assert texts(text.replace("\n", line_end)) == expected.split("/")


PROSE = (
    "The harbour board met on Friday with Dr. Lee and Ann Marie Costa of New South Wales. It paid"
    " approx. 5 million for a well-known crane - the old one had sunk - and asked why. See Fig. 2"
    ' and Sec. 3. "Who signed?" asked Mr. Costa, who joined the U.S. Navy in 1998. Nobody knew.'
)


@pytest.mark.parametrize("width", range(24, 130, 3))
def test_wrapping_changes_nothing(width):
    assert len(texts(PROSE)) == 5
    wrapped = textwrap.fill(PROSE, width)
    for saved in (wrapped, "\ufeff" + wrapped.replace("\n", "\r\n"), wrapped.replace(" ", "\t")):
        assert texts(saved) == texts(PROSE)


def test_phrases_are_the_users_own_text():
    text = "# Note\nThe **com-\nmittee** met [Lee](a.html) today."
    _, sentence = ENGLISH.sentences(text)
    assert sentence.words == ("The", "committee", "met", "Lee", "today", ".")
    assert sentence.phrase(1, 4) == "com-\nmittee** met [Lee"
    assert sentence.chars(3, 4) == (text.index("Lee"), text.index("]"))


def test_an_endless_sentence_is_cut_at_line_ends():
    line = "and so we went on and on with no end to it at all "
    sentences = ENGLISH.sentences((line + "\n") * 400)
    assert [len(s.words) for s in sentences] == [1988, 1988, 1624]  # 14 words a line


def test_an_endless_line_is_cut_at_pauses_or_else_at_the_limit():
    assert [len(s.words) for s in ENGLISH.sentences("word " * 4001)] == [MAX_WORDS, MAX_WORDS, 1]
    first, _ = ENGLISH.sentences("word " * 1500 + "; " + "word " * 1500)
    assert first.words[-1] == ";"


def test_french_abbreviations_and_markup():
    sentences = TextSplitter("fr").sentences("# Bilan\nM. Roux a payé env. 5 **euros**. Il part.")
    assert [s.words[0] for s in sentences] == ["Bilan", "M.", "Il"]
    assert sentences[1].words[-2:] == ("euros", ".")


def test_a_spacy_doc_is_split_as_text_is():
    import spacy

    doc = spacy.blank("en")("# Costs\nLee paid approx. 5 dollars.  See Fig. 2.\n- Go")
    found = [doc[tokens[0].i : tokens[-1].i + 1].text for tokens in sentence_tokens(doc)]
    assert found == ["Costs", "Lee paid approx. 5 dollars.", "See Fig. 2.", "Go"]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_threads_share_a_splitter(language):
    splitter, documents = TextSplitter(language), [f"{n}x {PROSE}" for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(splitter.sentences, documents))
    assert found == list(map(splitter.sentences, documents))


def test_english_needs_no_spacy():
    code = "import sys, advsrl.text.splitter as s; s.TextSplitter('en').sentences('Hi.')"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'spacy' not in sys.modules"], check=True)


@pytest.mark.parametrize(
    "text",
    [
        "\x1b[1;32mWe sold it\x1b[0m. They left.\x00\x00",
        "<p class=\"a\">We <B>sold</B>&nbsp;<a href='b.html' rel=next>it</a>.<br />They left.</p>",
    ],
)
def test_what_terminals_and_web_pages_leave_in_a_text_is_no_word(text):
    sentences = ENGLISH.sentences(text)
    assert [" ".join(s.words) for s in sentences] == ["We sold it .", "They left ."]
    assert all(
        text[a:b] == w for s in sentences for w, (a, b) in zip(s.words, s.offsets, strict=True)
    )


def test_other_text_in_angle_brackets_stays():
    text = "Put <name> and `<b>` where x <a and y> 2, says <bo@example.org>"
    assert letters("".join(ENGLISH.sentence(text).words)) == letters(text)
