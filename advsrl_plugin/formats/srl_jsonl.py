"""A sentence a line, as JSON: the predictor's output, and a training format that loses nothing."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from string import whitespace
from typing import Any

from advsrl_plugin.annotation import VERB_ROLES, Argument, Predicate, Sentence, Span
from advsrl_plugin.errors import InputError, quote
from advsrl_plugin.formats.files import read_lines
from advsrl_plugin.formats.json_checks import Json, check_keys, optional, parse_line, require

VERSION = 1
"""The version of a line that states none."""

# `verbs`, `chars` and the `text` of predicates and arguments follow from the rest: none is read.
_SENTENCE_KEYS = {
    *("words", "predicates", "partial", "features", "domain"),
    *("text", "offsets", "id", "verbs", "version"),
}
_SPAN_KEYS = {"tokens", "text", "chars", "confidence"}
_PREDICATE_KEYS = {*_SPAN_KEYS, "pieces", "lemma", "sense", "arguments", "verb"}
_ARGUMENT_KEYS = {*_SPAN_KEYS, "role"}
# Persian lemmas have zero-width joiners, and French ones no-break spaces.
_NAME = re.compile("[^\t\n\r\ud800-\udfff]+")


def read(path: Path) -> Iterator[Sentence]:
    """The sentences of a file. A line may also be a document, `{"sentences": [...]}`."""
    for number, line in enumerate(read_lines(path), 1):
        if line.isspace():
            continue
        try:
            data = parse_line(line)
            if "error" in data:
                raise ValueError(f"the predictor did not label this line: {quote(data['error'])}")
            if "sentences" in data:
                check_keys(data, {"sentences", "id"}, "a document")
                sentences = [from_json(item) for item in require(data, "sentences", list)]
            else:
                sentences = [from_json(data)]
        except ValueError as error:
            raise InputError(str(error), path, number) from None
        for sentence in sentences:
            yield replace(sentence, id=data.get("id", sentence.id), place=f"{path}:{number}")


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
    )


def _predicate_json(sentence: Sentence, predicate: Predicate) -> Json:
    def listed(arguments: tuple[Argument, ...] | None) -> list[Json] | None:
        return None if arguments is None else [_argument_json(sentence, a) for a in arguments]

    start, end = predicate.position, predicate.target[-1][1]
    return _present(
        text=" ".join(sentence.phrase(*span) for span in predicate.target),
        tokens=[start, end],
        pieces=[list(span) for span in predicate.target] if len(predicate.target) > 1 else None,
        chars=list(sentence.chars(start, end) or ()) or None,
        lemma=predicate.lemma,
        sense=predicate.sense,
        confidence=predicate.confidence,
        arguments=listed(predicate.arguments),
        verb=listed(predicate.verb),
    )


def _argument_json(sentence: Sentence, argument: Argument) -> Json:
    return _present(
        role=argument.role,
        text=sentence.phrase(argument.start, argument.end),
        tokens=[argument.start, argument.end],
        chars=list(sentence.chars(argument.start, argument.end) or ()) or None,
        confidence=argument.confidence,
    )


def _present(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def from_json(data: Any) -> Sentence:
    """The sentence that `data` describes. Raises `ValueError` with the cause if there is none."""
    check_keys(data, _SENTENCE_KEYS, "a sentence")
    if data.get("version", VERSION) != VERSION:
        raise ValueError(f"version {quote(data['version'])} needs a newer advsrl_plugin")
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
    if any(piece.role not in VERB_ROLES for piece in verb or ()):
        raise ValueError("'verb' takes only the roles V and C-V")
    if any(argument.role in VERB_ROLES for argument in arguments or ()):
        pieces = (*(arguments or ()), *(verb or ()))
        return Predicate.from_pieces(target, lemma, sense, pieces, confidence)
    return Predicate(target, lemma, sense, arguments, verb, confidence)


def _arguments(data: Json, key: str) -> tuple[Argument, ...] | None:
    items = optional(data, key, list)
    return None if items is None else tuple(map(_argument, items))


def _argument(data: Any) -> Argument:
    check_keys(data, _ARGUMENT_KEYS, "an argument")
    role = _label(data, "role") or require(data, "role", str)
    return Argument(role, *_span(require(data, "tokens", list), "tokens"), _confidence(data))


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
