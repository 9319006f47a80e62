"""Scoring one corpus against another."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from advsrl.annotation import Sentence
from advsrl.errors import InputError, quote
from advsrl.formats.conll2005 import UNKNOWN_WORD
from advsrl.scoring.scorer import Scorer


def score_corpora(gold: Iterable[Sentence], system: Iterable[Sentence], scorer: Scorer) -> None:
    """Adds each pair of sentences to `scorer`."""
    for expected, found in paired(gold, system):
        if scorer.accepts(expected):
            scorer.add(expected, found)


def paired(
    gold: Iterable[Sentence], system: Iterable[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    """Raises `InputError` where the two do not have the same sentences."""
    for number, (expected, found) in enumerate(zip_longest(gold, system), 1):
        if expected is None:
            raise InputError(
                f"sentence {number} has no gold sentence: {_start(found)}", found.place
            )
        if found is None:
            cause = f"the system's output ends before sentence {number}: {_start(expected)}"
            raise InputError(cause, expected.place)
        if difference := _difference(expected, found):
            cause = f"sentence {number} is not the one at {expected.place}: {difference}"
            raise InputError(cause, found.place)
        yield expected, found


def _difference(gold: Sentence, system: Sentence) -> str | None:
    if len(gold.words) != len(system.words):
        return f"it has {len(system.words)} words, not {len(gold.words)}"
    for expected, found in zip(gold.words, system.words, strict=True):
        if expected != found and UNKNOWN_WORD not in (expected, found):
            return f"it has {quote(found)} for {quote(expected)}"
    return None


def _start(sentence: Sentence) -> str:
    return quote(" ".join(sentence.words))
