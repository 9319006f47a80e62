"""A page that shows a corpus, or a prediction beside its gold labels."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from advsrl_plugin.annotation import VERB_ROLES, Argument, Predicate, Sentence
from advsrl_plugin.formats.verbs import long_role
from advsrl_plugin.pages.rendering import render

_CORE = re.compile(r"(?:[CR]-)?ARG([0-5])")
_COLOURS = 6


class _Run(NamedTuple):
    """Words that are in one piece, or in none."""

    text: str
    piece: Argument | None = None
    colour: str = ""
    differs: bool = False


class _Row(NamedTuple):
    side: str
    sense: str
    lines: list[list[_Run]]
    """Pieces that overlap earlier ones go on a further line."""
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


def _row(side: str, words: Sequence[str], own: Predicate | None, other: Predicate | None) -> _Row:
    if own is None:
        return _Row(side, "no predicate", [], differs=True)
    shared = {(long_role(p.role), p.start, p.end) for p in other.pieces()} if other else set()
    lines: list[list[Argument]] = []
    for piece in own.pieces():
        if not (line := next((x for x in lines if x[-1].end <= piece.start), [])):
            lines.append(line)
        line.append(piece)
    runs = [list(_runs(words, line, shared)) for line in lines]
    other_sense = bool(other and own.sense and other.sense and own.sense != other.sense)
    return _Row(side, own.sense or own.lemma or words[own.position], runs, other_sense)


def _runs(words: Sequence[str], pieces: Sequence[Argument], shared: set) -> Iterator[_Run]:
    done = 0
    for piece in pieces:
        yield _Run(" ".join(words[done : piece.start]))
        differs = (long_role(piece.role), piece.start, piece.end) not in shared
        yield _Run(" ".join(words[piece.start : piece.end]), piece, _colour(piece.role), differs)
        done = piece.end
    yield _Run(" ".join(words[done:]))


def _colour(role: str) -> str:
    """A style's name. The verb, the modifiers and each numbered role keep theirs."""
    if role in VERB_ROLES or "ARGM-" in long_role(role):
        return "verb" if role in VERB_ROLES else "modifier"
    core = _CORE.fullmatch(long_role(role))
    return f"c{core[1] if core else zlib.crc32(role.removeprefix('C-').encode()) % _COLOURS}"
