"""The rows of the table of events."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from advsrl.annotation import Argument, Predicate, Sentence
from advsrl.events.finding import Event, find_events, whole_arguments
from advsrl.events.reading import Failure, Placed, placed_sentences
from advsrl.formats.json_checks import Json
from advsrl.lexicon import lemma_of, particle_of
from advsrl.roles import base_role, short_role

logger = logging.getLogger(__name__)

_FURTHER_NAMES = (
    *("theme", "attribute", "beneficiary", "source", "destination", "direction", "instrument"),
    *("manner", "extent", "cause", "purpose", "companion", "circumstance", "modifier"),
    *("discourse", "light_verb", "action", "other"),
)
_MAIN_NAMES = ("agent", "patient", "recipient", "time", "place")

COLUMNS: dict[str, type] = {
    "document": object,
    "sentence": int,
    **dict.fromkeys(("id", "predicate", "lemma", "sense", "kind", *_MAIN_NAMES), str),
    "negated": bool,
    **dict.fromkeys(("modal", "within", "within_role"), str),
    "confidence": float,
    **dict.fromkeys((*_FURTHER_NAMES, "text"), str),
    **dict.fromkeys(("start", "end", "sentence_start", "sentence_end"), int),
}
"""The columns that every row has, with the type of their values other than `None`."""

_NO_ARGUMENTS = COLUMNS.keys() - {*_MAIN_NAMES, *_FURTHER_NAMES}

# Words that only mark who is the agent or the patient: in a passive, and around a noun.
_BY = re.compile(r"\Aby (?=.)", re.IGNORECASE)
_BY_OF_OR_POSSESSIVE = re.compile(r"\A(by|of) (?=.)|(?<=\w) ?['\u2019]s\Z", re.IGNORECASE)


def events(answers: Json | Iterable[Json]) -> Iterator[Json]:
    """A row for each event of a labeller's answers. It streams, and `pandas.DataFrame` takes it."""
    for placed in placed_sentences(answers):
        if isinstance(placed, Failure):
            logger.warning("Not labelled, in document %s: %s", *placed)
        else:
            yield from rows_of(placed, find_events(placed.sentence))


def rows_of(placed: Placed, found: Sequence[Event]) -> Iterator[Json]:
    sentence = placed.sentence
    if not found:
        return
    ids = dict(zip(found, _ids(placed, found), strict=True))
    shared = dict.fromkeys(COLUMNS)
    shared |= {"document": placed.document, "sentence": placed.number}
    shared["text"] = _joined([sentence.phrase(0, len(sentence.words))])
    shared["sentence_start"], shared["sentence_end"] = _chars(sentence, 0, len(sentence.words))
    for event in found:
        predicate = event.predicate
        row: Json = shared | {
            "id": ids[event],
            "predicate": _wording(sentence, predicate),
            "lemma": _lemma(sentence, predicate),
            "sense": predicate.sense,
            "kind": predicate.kind,
            "negated": event.negated,
            "modal": " ".join(event.modals[n] for n in sorted(event.modals)) or None,
            "confidence": _confidence(predicate),
        }
        row["start"], row["end"] = _chars(sentence, predicate.position, predicate.target[-1][1])
        if event.within:
            outer, part = event.within
            row["within"], row["within_role"] = ids[outer], placed.name(outer.predicate, part)
        for name, text in _arguments(placed, predicate):
            row[name] = f"{row[name]}; {text}" if row.get(name) else text
        for key, value in placed.carried.items():
            while key in row:
                key = f"document_{key}"
            row[key] = value
        yield row


def _ids(placed: Placed, found: Sequence[Event]) -> Iterator[str]:
    """By its offset, an event has the same id wherever its document was cut into parts."""
    sentence, seen = placed.sentence, Counter[str]()
    for event in found:
        word = event.predicate.position
        offset = _chars(sentence, word, word + 1)[0]
        place = offset if placed.has_document_offsets else f"{placed.number}:{word}"
        id = f"{_lemma(sentence, event.predicate)}@{place}"
        yield f"{id}.{seen[id]}" if seen[id] else id  # a word may evoke two frames
        seen[id] += 1


def _arguments(placed: Placed, predicate: Predicate) -> Iterator[tuple[str, str]]:
    """Each argument's column and text."""
    for parts in whole_arguments(predicate):
        role, name = short_role(base_role(parts[0].role)), placed.name(predicate, parts[0])
        if role not in ("AM-NEG", "AM-MOD"):
            text = _text(placed.sentence, parts)
            if name in ("agent", "patient"):
                text = (_BY_OF_OR_POSSESSIVE if predicate.kind == "noun" else _BY).sub("", text)
            # A frame may have an element `Text` or `Sentence`.
            yield f"role_{name}" if name in _NO_ARGUMENTS else name, text


def _confidence(predicate: Predicate) -> float | None:
    """A row is right only if all its cells are, so it is as doubtful as its most doubtful part."""
    parts = [part for parts in whole_arguments(predicate) for part in parts]
    known = [x for x in (predicate.confidence, *(p.confidence for p in parts)) if x is not None]
    return round(float(min(known)), 4) if known else None


def _lemma(sentence: Sentence, predicate: Predicate) -> str:
    return lemma_of(predicate) or _wording(sentence, predicate).lower()


def _wording(sentence: Sentence, predicate: Predicate) -> str:
    spans = filter(None, (*predicate.target, particle_of(sentence, predicate)))
    return _joined(sentence.phrase(*span) for span in spans)


def _text(sentence: Sentence, parts: Iterable[Argument]) -> str:
    return _joined(sentence.phrase(part.start, part.end) for part in parts)


def _joined(phrases: Iterable[str]) -> str:
    """On one line, however the document was wrapped."""
    return " ".join(" ".join(phrases).split())


def _chars(sentence: Sentence, start: int, end: int) -> tuple[int | None, int | None]:
    return sentence.chars(start, end) or (None, None)
