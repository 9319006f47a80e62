"""A sentence a line, as JSON: the predictor's output, and a training format that loses nothing."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from string import whitespace
from typing import Any

from advsrl.annotation import KINDS, VERB_ROLES, Argument, Predicate, Sentence, Span
from advsrl.errors import InputError, one_of, quote
from advsrl.formats.files import MAX_LINE, read_lines
from advsrl.formats.json_checks import Json, check_keys, foreign_keys, optional, parse_line, require
from advsrl.formats.long_lines import short_lines
from advsrl.lexicon import particle_of

logger = logging.getLogger(__name__)

VERSION = 1
"""The version of a line that states none."""

# `verbs`, `particle`, `chars`, `name`, `description` and the `text` of a span follow from the rest:
# none is read.
_SENTENCE_KEYS = frozenset(
    {"words", "predicates", "partial", "features", "domain", "text", "offsets", "id"}
    | {"verbs", "calibrated", "version"}
)
RESERVED_KEYS = _SENTENCE_KEYS | {"sentence", "sentences", "error"}
"""All keys of requests and answers. Any other is the user's own."""
_SPAN_KEYS = {"tokens", "text", "chars", "confidence"}
_PREDICATE_KEYS = {*_SPAN_KEYS, "pieces", "lemma", "sense", "kind", "particle", "arguments", "verb"}
_ARGUMENT_KEYS = {*_SPAN_KEYS, "role", "name", "description", "head"}
# Persian lemmas have zero-width joiners, and French ones no-break spaces.
_NAME = re.compile("[^\t\n\r\ud800-\udfff]+")


def read(path: Path, encoding: str = "utf-8") -> Iterator[Sentence]:
    """The sentences of a file. A line may also be a document, `{"sentences": [...]}`."""
    parts = read_lines(path, encoding, in_parts=True)
    for number, start in enumerate(parts, 1):
        if start.isspace() and len(start) <= MAX_LINE:
            continue
        try:
            is_long = len(start) > MAX_LINE
            line = short_lines(_whole_line(start, parts)) if is_long else [parse_line(start)]
            yield from _line_sentences(line, f"{path}:{number}")
        except ValueError as error:
            if str(error).startswith(f"{path}:"):  # a later part of the line could not be read
                raise
            raise InputError(str(error), path, number) from None


def _whole_line(part: str, parts: Iterator[str]) -> Iterator[str]:
    yield part
    while not part.endswith("\n") and (part := next(parts, "")):
        yield part


def _line_sentences(line: Iterable[Json], place: str) -> Iterator[Sentence]:
    for n, data in enumerate(line):
        if "error" in data:
            cause = quote(data.pop("error"), 200)
            if not data.get("sentences"):
                raise ValueError(f"the predictor did not label this line: {cause}")
            if not n:
                logger.warning("%s: a part of this document was not labelled: %s", place, cause)
        uncalibrated = optional(data, "calibrated", bool) is False
        for sentence in sentences_of(data):
            if uncalibrated:  # written again, its confidences must not pass for calibrated ones
                sentence = replace(sentence, extra={**sentence.extra, "calibrated": False})
            object.__setattr__(sentence, "place", place)  # as `Format.read` does
            yield sentence


def sentences_of(data: Json) -> list[Sentence]:
    """Those of a line. A document's sentences get its id, its domain and its user's keys."""
    if "sentences" not in data:
        return [from_json(data)]
    extra = foreign_keys(data, RESERVED_KEYS)
    check_keys(data, {"sentences", "id", "domain", "calibrated", *extra}, "a document")
    return [
        replace(
            s,
            id=data.get("id", s.id),
            domain=s.domain or _label(data, "domain"),
            extra=extra | dict(s.extra),
        )
        for s in map(from_json, require(data, "sentences", list))
    ]


def write(sentence: Sentence) -> str:
    return json.dumps(to_json(sentence), ensure_ascii=False) + "\n"


def to_json(sentence: Sentence) -> Json:
    return _present(
        id=sentence.id,
        text=sentence.text,
        words=list(sentence.words),
        offsets=None if sentence.offsets is None else [list(span) for span in sentence.offsets],
        features={name: list(values) for name, values in sentence.features.items()} or None,
        domain=sentence.domain,
        partial=sentence.partial or None,
        predicates=None
        if sentence.predicates is None
        else [_predicate_json(sentence, predicate) for predicate in sentence.predicates],
    ) | dict(sentence.extra)


def _predicate_json(sentence: Sentence, predicate: Predicate) -> Json:
    def listed(arguments: tuple[Argument, ...] | None) -> list[Json] | None:
        return None if arguments is None else [_argument_json(sentence, a) for a in arguments]

    start, end = predicate.position, predicate.target[-1][1]
    particle = particle_of(sentence, predicate)
    return _present(
        text=" ".join(sentence.phrase(*span) for span in predicate.target),
        tokens=[start, end],
        pieces=[list(span) for span in predicate.target] if len(predicate.target) > 1 else None,
        chars=list(sentence.chars(start, end) or ()) or None,
        lemma=predicate.lemma,
        sense=predicate.sense,
        kind=predicate.kind,
        particle=particle and _span_json(sentence, *particle),
        confidence=predicate.confidence,
        arguments=listed(predicate.arguments),
        verb=listed(predicate.verb),
    )


def _argument_json(sentence: Sentence, argument: Argument) -> Json:
    data = {"role": argument.role, **_span_json(sentence, argument.start, argument.end)}
    if argument.confidence is not None:
        data["confidence"] = argument.confidence
    if argument.head is not None:
        data["head"] = _span_json(sentence, argument.head, argument.head + 1)
    return data


def _span_json(sentence: Sentence, start: int, end: int) -> Json:
    data: Json = {"text": sentence.phrase(start, end), "tokens": [start, end]}
    if chars := sentence.chars(start, end):
        data["chars"] = list(chars)
    return data


def _present(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def from_json(data: Any) -> Sentence:
    """The sentence that `data` describes. Raises `ValueError` with the cause if there is none."""
    extra = foreign_keys(data, RESERVED_KEYS) if isinstance(data, dict) else {}
    check_keys(data, _SENTENCE_KEYS.union(extra), "a sentence")
    if data.get("version", VERSION) != VERSION:
        raise ValueError(f"version {quote(data['version'])} needs a newer advsrl")
    words = _strings(data, "words")
    if not all(word.strip(whitespace) for word in words):
        raise ValueError(f"'words' has an empty word: {quote(data['words'])}")
    predicates = optional(data, "predicates", list)
    features = optional(data, "features", dict) or {}
    offsets = optional(data, "offsets", list)
    return Sentence(
        words,
        None if predicates is None else tuple(map(_predicate, predicates)),
        partial=bool(optional(data, "partial", bool)),
        features={name: _strings(features, name) for name in features},
        domain=_label(data, "domain"),
        text=optional(data, "text", str),
        offsets=None if offsets is None else tuple(_span(span, "offsets") for span in offsets),
        id=data.get("id"),
        extra=extra,
    )


def _predicate(data: Any) -> Predicate:
    if type(data) is int:
        return Predicate(((data, data + 1),))
    check_keys(data, _PREDICATE_KEYS, "a predicate (or a token index)")
    extent = _span(require(data, "tokens", list), "tokens")
    target = tuple(_span(span, "pieces") for span in optional(data, "pieces", list) or [[*extent]])
    if (target[0][0], target[-1][1]) != extent:
        raise ValueError(f"'pieces' {quote(data['pieces'])} do not span 'tokens' {list(extent)}")
    lemma, sense, confidence = _label(data, "lemma"), _label(data, "sense"), _confidence(data)
    arguments, verb = _arguments(data, "arguments"), _arguments(data, "verb")
    if kind := _label(data, "kind"):
        one_of(kind, KINDS, "'kind'")
    if any(part.role not in VERB_ROLES for part in verb or ()):
        raise ValueError("'verb' takes only the roles V and C-V")
    if any(argument.role in VERB_ROLES for argument in arguments or ()):
        parts = (*(arguments or ()), *(verb or ()))
        return Predicate.from_parts(target, lemma, sense, parts, confidence, kind)
    return Predicate(target, lemma, sense, arguments, verb, confidence, kind)


def _arguments(data: Json, key: str) -> tuple[Argument, ...] | None:
    items = optional(data, key, list)
    return None if items is None else tuple(map(_argument, items))


def _argument(data: Any) -> Argument:
    check_keys(data, _ARGUMENT_KEYS, "an argument")
    role = _label(data, "role") or require(data, "role", str)
    start, end = _span(require(data, "tokens", list), "tokens")
    if (head := optional(data, "head", dict)) is not None:
        check_keys(head, _SPAN_KEYS, "a head")
        head, after = _span(require(head, "tokens", list), "tokens")
        if after != head + 1:
            raise ValueError(f"expected one word as a head, found the tokens {[head, after]}")
    return Argument(role, start, end, _confidence(data), head)


def _label(data: Json, key: str) -> str | None:
    label = optional(data, key, str)
    if label is not None and not _NAME.fullmatch(label.strip(" ")):
        raise ValueError(f"expected a name for {key!r}, found {quote(label)}")
    return label and label.strip(" ")


def _strings(data: Json, key: str) -> tuple[str, ...]:
    values = require(data, key, list)
    if not all(isinstance(value, str) for value in values):
        raise ValueError(f"expected a list of strings for {key!r}, found {quote(values)}")
    "".join(values).encode()  # JSON can spell half a surrogate pair, which is not text
    return tuple(values)


def _span(value: Any, key: str) -> Span:
    if not (isinstance(value, list) and [type(bound) for bound in value] == [int, int]):
        raise ValueError(f"expected [start, end] in {key!r}, found {quote(value)}")
    return value[0], value[1]


def _confidence(data: Json) -> float | None:
    value = data.get("confidence")
    if value is not None and not (type(value) in (int, float) and 0 <= value <= 1):
        raise ValueError(f"expected a 'confidence' from 0 to 1, found {quote(value)}")
    return value
