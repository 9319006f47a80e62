from dataclasses import replace

import pytest

from advsrl_plugin import Argument, Predicate, Sentence
from advsrl_plugin.comparison import breakdowns

A0, TMP = Argument("A0", 0, 1), Argument("AM-TMP", 4, 5)
GOLD = Sentence(
    ("We", "made", "a", "plan", "today"),
    (
        Predicate(((1, 2),), None, "make.01", (A0, TMP)),
        Predicate(((3, 4),), None, "plan.01", (A0,)),
    ),
    features={"pos": ("PRP", "VBD", "DT", "NN", "NN"), "head": ("2", "0", "4", "2", "2")},
)
PAIR = GOLD, replace(GOLD, predicates=tuple(replace(p, arguments=(A0,)) for p in GOLD.predicates))


@pytest.mark.parametrize("task", ["spans", "dependencies"])
@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (breakdowns.by_length, {"1-5": 0.8}),
        (breakdowns.by_coreness("spans", {}), {"core": 1, "non-core": 0}),
        (breakdowns.by_predicate(breakdowns.word_class), {"verbal": 2 / 3, "nominal": 1}),
        (breakdowns.by_predicate(breakdowns.depth), {"root": 2 / 3, "non-root": 1}),
    ],
)
def test_parts(task, parts, expected):
    assert breakdowns.score_parts(task, [PAIR], parts, "argument") == pytest.approx(expected)


def test_frames_take_coreness_from_the_lexicon_and_word_class_from_the_unit():
    parts = breakdowns.by_coreness("frames", {"make.01": ["AM-TMP"]})
    assert breakdowns.score_parts("frames", [PAIR], parts) == {"core": 0, "non-core": 1}
    units = (Predicate(((1, 2),), unit) for unit in ("plan.n", "make.v", "two.num"))
    assert [breakdowns.word_class(GOLD, p) for p in units] == ["nominal", "verbal", None]
