import gzip
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsrl import FORMATS, Argument, InputError, Predicate, Sentence
from tests.helpers import SHARED, needs_shared, read
from tests.strategies import propbank_sentences

CLEAN = """\
Ann    -  -    (A0*)
picked 04 pick (V*)
the    -  -    (A1*
café   -  -    *)
up     -  -    (C-V*)

Hello  -  -
"""
EXPECTED = [
    Sentence(
        ("Ann", "picked", "the", "café", "up"),
        (
            Predicate(
                ((1, 2),),
                "pick",
                "pick.04",
                (Argument("A0", 0, 1), Argument("A1", 2, 4)),
                verb=(Argument("V", 1, 2), Argument("C-V", 4, 5)),
            ),
        ),
        domain="news",
    ),
    Sentence(("Hello",), (), domain="news"),
]


def read_text(folder, text):
    path = folder / "news.txt"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read(path)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace(" ", "\t"),
        "\n\n" + CLEAN.replace("\n\n", "\n \t\n\n") + "\n\n",
        CLEAN.rstrip(),
        CLEAN.replace("*)\nup", "*A1)\nup"),
    ],
)
def test_reads_a_file_however_it_was_saved(tmp_path, text):
    assert read_text(tmp_path, text) == EXPECTED


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (CLEAN.replace("the    -  - ", "the -"), 3, "ragged columns"),
        (CLEAN.replace("Ann    -  - ", "Ann -"), 1, "ragged columns"),
        (CLEAN.replace("-    *)", "-    *"), 3, r"\(A1\* in column 4 is never closed"),
        (CLEAN.replace("(A1*", "*"), 4, "closes a span that is not open"),
        (CLEAN.replace("*)\nup", "*A0)\nup"), 4, "closes a span that is not open"),
        (CLEAN.replace("(A1*", "(A1"), 3, "expected a tag"),
        (CLEAN.replace("04 pick", "- -"), 1, "marks 0 targets, but 1 argument columns"),
        (CLEAN.replace("Hello  -  -", "Hello 01 greet"), 7, "marks 1 targets, but 0"),
        (CLEAN.replace("Hello  -  -", "Hello"), 7, "expected targets in column 3"),
        (CLEAN.encode("latin-1"), 4, "not UTF-8"),
        (CLEAN.encode("utf-16"), 1, "not UTF-8"),
        ('{"words": ["a", "b", "c", "d"]}', 1, "not a CoNLL-2005 file"),
        ("1\tHi\thi\thi\tUH\tUH\t_\t_\t0\t0\troot\troot\t_\t_\n", 1, "not a CoNLL-2005 file"),
        ("- (A0*)\ngo (V*)\n", 1, "has no words"),
        ("a -\n" * 2001, 1, "over 2000 lines"),
    ],
)
def test_bad_input_names_file_line_and_cause(tmp_path, text, line, cause):
    with pytest.raises(InputError, match=f"news.txt:{line}: .*{cause}"):
        read_text(tmp_path, text)


def write_release(folder, words="Go\nhome\n\nNo\n"):
    layers = {"words": words, "props": "go (V*)\n- (A4*)\n\n-\n", "senses": "02\n-\n\n-\n"}
    for layer, text in {**layers, "ne": "*\n*\n\n*\n"}.items():
        (folder / layer).mkdir()
        (folder / layer / f"devel.24.{layer}.gz").write_bytes(gzip.compress(text.encode()))


@pytest.mark.parametrize("part", ["", "props", "words/devel.24.words.gz"])
def test_joins_the_parallel_files_of_the_release(tmp_path, part):
    write_release(tmp_path)
    go = Predicate(((0, 1),), "go", "go.02", (Argument("A4", 1, 2),))
    assert read(tmp_path / part) == [
        Sentence(("Go", "home"), (go,), domain="devel.24"),
        Sentence(("No",), (), domain="devel.24"),
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("Go\n\nNo\n", "words.gz:1: expected one column of 2 lines"),
        ("Go\nhome\n", "props.gz:4: .* ends before"),
        ("Go\nhome\n\nNo\n\nMore\n", "words.gz:6: .* ends before"),
    ],
)
def test_parallel_files_must_line_up(tmp_path, words, message):
    write_release(tmp_path, words)
    with pytest.raises(InputError, match=message):
        read(tmp_path)


@given(st.lists(propbank_sentences(), min_size=1, max_size=3))
def test_round_trip(tmp_path_factory, sentences):
    text = "".join(map(FORMATS["conll2005"].write, sentences))
    expected = [replace(sentence, domain="news") for sentence in sentences]
    assert read_text(tmp_path_factory.getbasetemp(), text) == expected


def test_nested_spans_round_trip(tmp_path):
    [sentence] = read_text(tmp_path, "a - (A0(A1*)\nb - (A2*))\nc go (V*)\n")
    spans = (Argument("A0", 0, 2), Argument("A1", 0, 1), Argument("A2", 1, 2))
    assert sentence.predicates[0].arguments == spans
    assert read_text(tmp_path, FORMATS["conll2005"].write(sentence)) == [sentence]


@pytest.mark.parametrize(
    ("words", "predicates"),
    [
        (("New York",), ()),
        (("a",), (Predicate(((0, 1),)),) * 2),
        (
            tuple("abcd"),
            (Predicate(((3, 4),), arguments=(Argument("X", 0, 2), Argument("Y", 1, 3))),),
        ),
    ],
)
def test_refuses_to_write_what_the_layout_cannot_hold(words, predicates):
    with pytest.raises(ValueError, match="cannot hold"):
        FORMATS["conll2005"].write(Sentence(words, predicates))


@needs_shared
@pytest.mark.parametrize(
    ("name", "has_senses"),
    [
        *[
            (n, True)
            for n in ("official.txt.gz", "synt-upc.txt", "website-example.txt", "separate")
        ],
        *[(n, False) for n in ("test-null-senses.txt", "test-no-senses.txt", "words-props.txt")],
        ("words-props-tab.prop", False),
    ],
)
def test_every_official_layout_reads_alike(name, has_senses):
    folder = SHARED / "layouts/conll2005"
    official, other = read(folder / "official.txt"), read(folder / name)
    assert len(official) == 20
    for expected, found in zip(official, other, strict=True):
        assert found.words == expected.words
        assert found.predicates == tuple(
            p if has_senses else replace(p, sense=None) for p in expected.predicates
        )


@needs_shared
@pytest.mark.parametrize(
    "name",
    [
        "he.txt",
        "crfsrl.conllu",
        "lisa.combined",
        "propbank-release.conll",
        "conll2012",
        "../conll2009",
    ],
)
def test_other_formats_are_refused(name):
    with pytest.raises(InputError, match=r":\d+: "):
        read(SHARED / "layouts/conll2005" / name)
