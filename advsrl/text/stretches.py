"""A document of any size, as stretches that can be split one at a time."""

import re
from collections.abc import Iterable, Iterator

# In characters. Past the first size a stretch ends at a blank line, past the second at any line
# end that is clearly a sentence's end too, and at the third wherever it can.
_USUAL, _LONG, _LONGEST = 10_000, 50_000, 500_000

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# No abbreviation that a capital may follow has four small letters before its full stop.
_STOP = r"(?:[^\W\dA-Z_]{4}|[ )])[.!?][\"'\u201d\u2019)]?"
_STOP_AT_LINE_END = re.compile(rf"{_STOP}[^\S\n]*\n(?=[\"\u201c]?[A-Z])")
_LAST_RESORTS = (re.compile(rf"{_STOP} (?=[A-Z])"), re.compile(r"\n"), re.compile(r"\s"))


def stretches(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each stretch's offset in the document, and its text. Together they are the whole document.

    `lines` keep their line ends. The cuts depend on the document alone, so it may as well come
    in blocks of any size.
    """
    offset, size = 0, 0
    held: list[str] = []
    wanted = 2 * _USUAL
    for line in lines:
        held.append(line)
        size += len(line)
        if size >= wanted:
            text, start = "".join(held), 0
            while end := _end(text, start):
                yield offset + start, text[start:end]
                start = end
            offset, size, held = offset + start, size - start, [text[start:]]
            wanted = max(2 * size, 2 * _USUAL)
    text, start = "".join(held), 0
    while start < len(text):
        end = _end(text, start, complete=True) or len(text)
        yield offset + start, text[start:end]
        start = end


def _end(text: str, start: int, complete: bool = False) -> int | None:
    """Where the stretch from `start` ends, or `None` if that takes more text."""
    longest = start + _LONGEST
    if blank := _BLANK_LINE.search(text, start + _USUAL, start + _LONG):
        return blank.end()
    for place in (_STOP_AT_LINE_END, _BLANK_LINE):
        if found := place.search(text, start + _LONG, longest):
            return found.end()
        if len(text) <= longest and not complete:
            return None
    if len(text) <= longest:
        return None
    places = (place.search(text, start + _LONG, longest) for place in _LAST_RESORTS)
    return next((found.end() for found in places if found), longest)
