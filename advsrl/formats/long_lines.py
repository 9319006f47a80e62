"""A line of JSON that is too long to hold, as the answer for a whole book is."""

import json
import re
import tempfile
from collections.abc import Iterator
from typing import Any

from advsrl.errors import quote
from advsrl.formats.files import MAX_LINE
from advsrl.formats.json_checks import Json, parse_line

MAX_SENTENCE = 50_000_000
"""The most characters in one sentence's JSON. The longest sentence has 4 million tags."""

_SPACE = re.compile(r"[ \t\n]*")
_LOOKAHEAD = 10_000
"""Enough for any number, whose first digits alone would be valid JSON too."""


def short_lines(parts: Iterator[str]) -> Iterator[Json]:
    """The line in `parts`, as a document for each of its sentences, with all its other keys.

    Those keys may come last, so the sentences wait in a file. Bad JSON raises `ValueError`.
    """
    text, members, size, has_sentences = _Text(parts), [], 0, False
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as sentences:
        for _ in text.items("{", "}"):
            key = text.value()
            text.take(":")
            if key == '"sentences"':
                has_sentences = True
                sentences.writelines(text.value() + "\n" for _ in text.items("[", "]"))
            else:
                members.append(member := f"{key}:{text.value()}")
                size += len(member)
                _check_size(size)
        text.take("")
        keys = parse_line("{" + ",".join(members) + "}")
        if not sentences.tell():
            yield keys | {"sentences": []} if has_sentences else keys
        sentences.seek(0)
        yield from (keys | {"sentences": [parse_line(line)]} for line in sentences)


def _check_size(size: int) -> None:
    if size > MAX_SENTENCE:
        raise ValueError(f"a sentence is not JSON, or has over {MAX_SENTENCE:,} characters")


class _Text:
    """JSON that is taken from the front, and read only as far as that needs."""

    def __init__(self, parts: Iterator[str]) -> None:
        self._parts, self._text, self._at = parts, "", 0
        self._decode: Any = json.JSONDecoder().raw_decode

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each item of a list or an object, for the caller to take it."""
        self.take(opening)
        if self._peek() != closing:
            yield
            while self._peek() == ",":
                self.take(",")
                yield
        self.take(closing)

    def take(self, sign: str) -> None:
        """The empty `sign` is the end of the line."""
        if self._peek() != sign:
            expected = repr(sign) if sign else "its end"
            raise ValueError(
                f"the line has over {MAX_LINE:,} characters, and is not a JSON object: "
                f"expected {expected}, found {quote(self._text[self._at : self._at + 99])}"
            )
        self._at += len(sign)

    def value(self) -> str:
        """The next value's JSON."""
        self._peek()
        while True:
            try:
                _, end = self._decode(self._text, self._at)
            except (ValueError, RecursionError) as error:
                _check_size(len(self._text) - self._at)
                if not self._read_on():
                    cause, found = getattr(error, "msg", error), quote(self._text[self._at :])
                    raise ValueError(f"not JSON ({cause}): {found}") from None
            else:
                _check_size(end - self._at)
                start, self._at = self._at, end
                return self._text[start:end]

    def _peek(self) -> str:
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if len(self._text) - self._at >= _LOOKAHEAD or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _read_on(self) -> bool:
        if part := next(self._parts, ""):
            self._text, self._at = self._text[self._at :] + part, 0
        return bool(part)
