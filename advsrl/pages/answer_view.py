"""The view of a labeller's answers: each sentence with its events, and their roles by name."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from advsrl.annotation import VERB_ROLES, Argument, Predicate
from advsrl.events.finding import find_events
from advsrl.events.reading import Failure, Placed, placed_sentences
from advsrl.events.rows import rows_of
from advsrl.formats.json_checks import Json
from advsrl.pages.rendering import render, rendered
from advsrl.roles import is_core, is_modifier

_IN_A_NOTEBOOK = 100
"""The most sentences. All that a notebook shows is saved with it."""

_COLOURS = {"agent": "c0", "patient": "c1", "recipient": "c2", "time": "c4", "place": "c5"}


class _Mark(NamedTuple):
    gap: str
    """What stands between the previous mark and this one."""
    text: str
    colour: str
    name: str = ""
    description: str | None = None
    role: str = ""
    confidence: float | None = None


class _Line(NamedTuple):
    row: Json
    marks: list[_Mark]
    within: str | None
    """The lemma of the event around it."""


class Card(NamedTuple):
    document: str
    number: int | None
    """`None` for what was not labelled. Then the text is the cause."""
    text: str
    lines: list[_Line]


def write_answers(answers: Json | Iterable[Json], path: str | PathLike, title: str) -> None:
    """Writes one page that needs no other file. It streams."""
    render("answers.html", Path(path), cards=cards(answers), title=title)


def notebook_view(answer: Json) -> str:
    shown = list(islice(cards(answer), _IN_A_NOTEBOOK))
    return rendered("notebook.html", cards=shown, total=len(answer.get("sentences", [answer])))


def cards(answers: Json | Iterable[Json]) -> Iterator[Card]:
    for placed in placed_sentences(answers):
        if isinstance(placed, Failure):
            yield Card(str(placed.document), None, placed.cause, [])
            continue
        sentence, found = placed.sentence, find_events(placed.sentence)
        rows = dict(zip(found, rows_of(placed, found), strict=True))
        lines = [
            _Line(
                row, _marks(placed, e.predicate), rows[e.within[0]]["lemma"] if e.within else None
            )
            for e, row in rows.items()
        ]
        text = sentence.phrase(0, len(sentence.words)) if sentence.words else ""
        yield Card(str(placed.document), placed.number, text, lines)


def _marks(placed: Placed, predicate: Predicate) -> list[_Mark]:
    """The predicate's parts alone: its sentence for each would make a long one unreadable."""
    sentence, parts = placed.sentence, predicate.parts()
    marks, done = [], parts[0].start
    for part in parts:
        gap = ""
        if done < part.start:
            gap = sentence.phrase(done, part.start) if part.start - done <= 4 else "\u2026"
        text, done = sentence.phrase(part.start, part.end), max(done, part.end)
        if part.role in VERB_ROLES:
            marks.append(_Mark(gap, text, "verb"))
        else:
            name = placed.name(predicate, part)
            description = placed.description(predicate, part.role)
            colour = _colour(name, part)
            marks.append(_Mark(gap, text, colour, name, description, part.role, part.confidence))
    return marks


def _colour(name: str, part: Argument) -> str:
    if name in _COLOURS:
        return _COLOURS[name]
    if is_modifier(part.role):
        return "modifier"
    return "c3" if is_core(part.role) else f"c{zlib.crc32(name.encode()) % 6}"
