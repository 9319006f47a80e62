"""A page that shows a corpus, or a prediction beside its gold labels."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from advsrl.annotation import VERB_ROLES, Argument, Predicate, Sentence
from advsrl.pages.rendering import render
from advsrl.roles import is_core, is_modifier, long_role

_COLOURS = 6


class _Run(NamedTuple):
    """Words that are in one part, or in none."""

    text: str
    part: Argument | None = None
    colour: str = ""
    differs: bool = False


class _Row(NamedTuple):
    side: str
    sense: str
    lines: list[list[_Run]]
    """Parts that overlap earlier ones go on a further line."""
    differs: bool
    """Whether the sense does."""


def write_view(
    pairs: Iterable[tuple[Sentence, Sentence | None]], path: Path, title: str, compares: bool
) -> None:
    """Each pair is a sentence, and a prediction for it if the page `compares`."""
    cards = ((sentence, _propositions(sentence, predicted)) for sentence, predicted in pairs)
    render("corpus.html", path, cards=cards, title=title, compares=compares)


def _propositions(sentence: Sentence, predicted: Sentence | None) -> list[list[_Row]]:
    if predicted is None or sentence.predicates is None:
        shown = predicted or sentence
        return [[_row("", sentence.words, p, p)] for p in shown.predicates or ()]
    unpaired = list(predicted.predicates or ())
    pairs: list[tuple[Predicate | None, Predicate | None]] = []
    for gold in sentence.predicates:
        n = next((n for n, p in enumerate(unpaired) if p.position == gold.position), None)
        pairs.append((gold, None if n is None else unpaired.pop(n)))
    pairs += ((None, predicate) for predicate in unpaired)
    pairs.sort(key=lambda pair: min(p.position for p in pair if p))
    words = sentence.words
    return [[_row("gold", words, a, b), _row("predicted", words, b, a)] for a, b in pairs]


def _row(side: str, words: Sequence[str], shown: Predicate | None, other: Predicate | None) -> _Row:
    if shown is None:
        return _Row(side, "no predicate", [], differs=True)
    shared = {(long_role(p.role), p.start, p.end) for p in other.parts()} if other else set()
    lines: list[list[Argument]] = []
    for part in shown.parts():
        if not (line := next((x for x in lines if x[-1].end <= part.start), [])):
            lines.append(line)
        line.append(part)
    runs = [list(_runs(words, line, shared)) for line in lines]
    other_sense = bool(other and shown.sense and other.sense and shown.sense != other.sense)
    return _Row(side, shown.sense or shown.lemma or words[shown.position], runs, other_sense)


def _runs(words: Sequence[str], parts: Sequence[Argument], shared: set) -> Iterator[_Run]:
    done = 0
    for part in parts:
        yield _Run(" ".join(words[done : part.start]))
        differs = (long_role(part.role), part.start, part.end) not in shared
        yield _Run(" ".join(words[part.start : part.end]), part, _colour(part.role), differs)
        done = part.end
    yield _Run(" ".join(words[done:]))


def _colour(role: str) -> str:
    """A style's name. The verb, the modifiers and each numbered role keep theirs."""
    if role in VERB_ROLES or is_modifier(role):
        return "verb" if role in VERB_ROLES else "modifier"
    numbered = is_core(role) and role[-1].isdecimal()
    return f"c{role[-1] if numbered else zlib.crc32(role.removeprefix('C-').encode()) % _COLOURS}"
