import pytest

from advsrl import Argument, Predicate, Sentence
from advsrl.scoring import FrameScorer
from advsrl.scoring.counts import Counts


def frame(position, name, *spans):
    elements = tuple(Argument("X", *span) for span in spans)
    return Predicate(((position, position + 1),), None, name, elements)


GOLD = (frame(0, "A", (1, 3), (2, 3)), frame(1, "B", (0, 1)), frame(2, "OTHER"), frame(3, "C"))
SYSTEM = (
    frame(0, "A", (1, 3), (3, 4)),  # one element right, one with a wrong span
    frame(1, "A", (0, 1)),  # the element is right but for its frame
    frame(2, "A"),  # evokes nothing
    frame(3, "OTHER"),  # missed
    frame(4, "A", (0, 1)),  # not marked in gold
)


@pytest.mark.parametrize(("partial", "unmarked"), [(False, 1), (True, 0)])
def test_errors_accumulate_from_targets_to_arguments(partial, unmarked):
    scorer = FrameScorer()
    scorer.add(Sentence(tuple("abcde"), GOLD, partial), Sentence(tuple("abcde"), SYSTEM))
    assert scorer.levels() == {
        "target": Counts(2, 1 + unmarked, 1),
        "frame": Counts(1, 2 + unmarked, 2),
    }
    assert scorer.overall() == Counts(1, 2 + unmarked, 2)
    assert scorer.scores()["f1"] == scorer.overall().f1
