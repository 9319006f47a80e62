import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsrl import Argument, Sentence
from advsrl.heads import head_word


def head(heads, start, end, **features):
    columns = {name: tuple(cells.split()) for name, cells in {"head": heads, **features}.items()}
    sentence = Sentence(("w",) * len(columns["head"]), features=columns)
    return head_word(sentence, Argument("A1", start, end))


@pytest.mark.parametrize(
    ("heads", "span", "features", "expected"),
    [
        ("0 5 5 5 1", (1, 5), {}, 4),  # Sleep in the old mill
        ("0 1 1", (1, 3), {"deprel": "root punct obj"}, 2),
        ("0 1 2 1", (2, 4), {}, 3),  # the nearer to the root
        ("0 1 4 1", (1, 4), {}, 3),  # the one above more of the span
        ("2 0 2", (0, 3), {}, 1),
        ("_ _", (0, 2), {}, None),
        ("2 1", (0, 2), {}, None),
    ],
)
def test_the_head_in_a_tree(heads, span, features, expected):
    assert head(heads, *span, **features) == expected


def test_a_stated_head_needs_no_tree_and_overrides_one():
    bare, parsed = Sentence(("a", "b")), Sentence(("a", "b"), features={"head": ("0", "1")})
    assert head_word(bare, Argument("A1", 0, 2)) is None
    assert [head_word(s, Argument("A1", 0, 2, head=1)) for s in (bare, parsed)] == [1, 1]


@given(st.lists(st.sampled_from([*"0123456_", "-1", "\u00b2", "9" * 5000]), min_size=3, max_size=6))
def test_a_damaged_tree_gives_a_word_of_the_span_or_none(cells):
    assert head(" ".join(cells), 1, len(cells)) in (None, *range(1, len(cells)))
