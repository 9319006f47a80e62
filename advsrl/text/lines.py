"""Which line ends are ends of sentences, and which come from wrapping."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from advsrl.annotation import Span
from advsrl.text.abbreviations import BEFORE_NUMBERS, LEADING, OPENERS, word_set
from advsrl.text.stops import CLOSERS, STOPS

_LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(?:\r\n|.|\Z)", re.DOTALL)
_QUOTED = re.compile(r"(?:\s*+>(?=[\s>]|$))*+\s*+")
# A rule, a heading's underline, a table's separator, a code fence or the target of a link.
_NO_TEXT = re.compile(
    r"[-=_*|+:~\s]{3,}+|(?:```|~~~) ?[\w+-]*+|\[[^\]]++\]:\s++\S*[/.#]\S*+(?:\s+\".*)?"
)
_HEADING = re.compile(r"#{1,6}\s+")
_BULLETS = "\u2022\u2023\u2043\u25aa\u25cf\u25e6\u00b7"
_ITEM = re.compile(
    r"(?:(?:[-*+]|\(?(?:\d\d?|[a-z]|[ivx]{2,4})\)|\d{1,3}\.|[a-h]\.)\s+"
    rf"|[{_BULLETS}]\s*)(?:\[[ xX]\]\s+)?(?=\S)"
)
_COLUMN_GAP = re.compile(r"(?<=[^\s.!?])(?: {3,}|\t)\s*")
_ADDRESS = re.compile(r"@|://|\w\.\w\w")
_INNER_STOP = re.compile(r"[a-z]{3}[.!?]\s+[A-Z]")
_CLOSED = re.compile(rf"[{STOPS}][\s{CLOSERS}*_]*(?:\[\d+\])*$")
_LEADS_ON = word_set(
    """a an the of and or but nor to in on at by for from with as than into that whose my your its
    our their is are was were has have had le la les un une des du de et"""
) | {f"{word}." for word in LEADING}
_BEFORE_NUMBERS = {f"{word}." for word in BEFORE_NUMBERS}

# In characters. Lines of less than the usual width need more evidence to count as wrapped.
_NARROWEST, _USUAL_WIDTH, _WIDEST = 16, 45, 160
_NEAR = 6  # lines on either side that show whether a line is wrapped
_FULL = 0.8  # of the widest line; less than all, since letters in print differ in width


@dataclass(slots=True)
class _Line:
    start: int
    marked: Span
    """A list item's or a heading's mark. Before it lie indentation and the marks of quoting."""
    text: str
    """From the mark on, without white space at the end."""
    first: str
    last: str
    """Its first and its last word, by spaces alone."""
    width: int
    depth: int
    """How many times it is quoted, as in an email."""
    kind: str
    """`prose`, `item`, `heading`, `row` or `blank`."""
    is_closed: bool
    """Whether it ends with final punctuation."""


def layout(text: str) -> tuple[list[int], list[Span]]:
    """Where the lines lie that start a sentence, and the marks of headings, lists and tables."""
    lines = list(_lines(text))
    groups = groupby(lines, lambda line: None if line.kind == "blank" else line.depth)
    blocks = [list(group) for depth, group in groups if depth is not None]
    for block in blocks:
        _find_rows(block)
    margin = _margin(blocks)
    starts = [start for block in blocks for start in (block[0].start, *_starts(block, margin))]
    return starts, [mark for line in lines for mark in _marks(line)]


def _marks(line: _Line) -> Iterator[Span]:
    start, end = line.marked
    if line.depth or (line.kind != "prose" and start < end):
        yield line.start, start if line.kind == "prose" else end
    if line.kind == "heading" and (bare := line.text.rstrip("#")).endswith(" "):
        yield start + len(bare), start + len(line.text)
    if line.kind == "row":
        yield from ((start + n, start + n + 1) for n, c in enumerate(line.text) if c == "|")


def _lines(text: str) -> Iterator[_Line]:
    for match in _LINE.finditer(text):
        whole = match[1].rstrip()
        indent = _QUOTED.match(whole)[0]  # type: ignore[index]
        line, start = whole[len(indent) :], match.start() + len(indent)
        if not line or _NO_TEXT.fullmatch(line):
            kind, mark = "blank", len(line)
        elif found := _HEADING.match(line):
            kind, mark = "heading", found.end()
        elif found := _ITEM.match(line):
            kind, mark = "item", found.end()
        else:
            kind, mark = "row" if line[0] == "|" == line[-1] else "prose", 0
        is_closed = _CLOSED.search(line[-20:]) is not None
        first, last = (line.split(None, 1)[0], line.rsplit(None, 1)[-1]) if line else ("", "")
        marked, depth = (start, start + mark), indent.count(">")
        yield _Line(match.start(), marked, line, first, last, len(whole), depth, kind, is_closed)


def _find_rows(block: Sequence[_Line]) -> None:
    """Neighbours with the same number of columns are rows of a table."""
    if len(block) > 1 and any(" " in line.text for line in block):
        gaps = [line.text.count("|") or len(_COLUMN_GAP.findall(line.text)) for line in block]
        for n in range(1, len(block)):
            if gaps[n] == gaps[n - 1] > 0:
                for line in block[n - 1 : n + 1]:
                    line.kind = "row" if line.kind == "prose" else line.kind


def _starts(block: Sequence[_Line], margin: int | None) -> Iterator[int]:
    """The lines after the first that start a sentence. Mends the kind of false list items."""
    first = block[0]  # of the paragraph or the item
    for n in range(1, len(block)):
        before, line = block[n - 1], block[n]
        if before.kind in ("heading", "row") or line.kind in ("heading", "row"):
            goes_on = False
        else:
            is_wrapped = (margin and _is_full(before, line, margin)) or _is_wrapped(block, n)
            if line.kind == "item" and _is_false_item(block, n, first, is_wrapped):
                line.kind = "prose"
            goes_on = line.kind == "prose" and _goes_on(block, n, first, is_wrapped)
        if not goes_on:
            first = line
            yield line.start


def _is_false_item(block: Sequence[_Line], n: int, first: _Line, is_wrapped: bool) -> bool:
    """Whether wrapping has merely put a dash or a number at the start of line `n`."""
    before, line = block[n - 1], block[n]
    if first.kind == "item" or before.text[-1] == ":" or line.text[0] in _BULLETS:
        return False
    if line.text[0].isdigit() and before.last in _BEFORE_NUMBERS:
        return True
    if before.is_closed and line.text[:2] in ("1.", "1)", "- ", "* "):
        return False
    return is_wrapped and all(later.kind != "item" for later in block[n + 1 : n + 2])


def _goes_on(block: Sequence[_Line], n: int, first: _Line, is_wrapped: bool) -> bool:
    """Whether the line end before line `n` is no more than a space."""
    before, line = block[n - 1], block[n]
    if first.kind == "item":
        if line.marked[0] - line.start > first.marked[0] - first.start:
            return True
        if before is first and line.first in OPENERS and before.last not in _LEADS_ON:
            return False  # the text after a list
    if is_wrapped:
        return True
    if before.is_closed:
        return before.last in _LEADS_ON or (
            before.last in _BEFORE_NUMBERS and line.text[0].isdigit()
        )
    if before.last[-1] == "-" and before.last[-2:-1].isalpha() and line.text[0].islower():
        return True
    # Ragged lines are one sentence if they read as one, and final punctuation closes it.
    if not any(later.is_closed or ". " in later.text for later in block[n : n + _NEAR]):
        return False
    if line.text[0] in ",;!?" or (before.last in _LEADS_ON and not _opens(line)):
        return True
    if before.last[-1] in ":;":
        return False
    is_lower = line.text[0].islower() and not _ADDRESS.search(line.first)
    return is_lower and (before.last[-1] == "," or not first.text[0].islower())


def _margin(blocks: Iterable[Sequence[_Line]]) -> int | None:
    """The width at which a program has wrapped the whole text, if one has."""
    pairs = [pair for block in blocks for pair in _prose_pairs(block)]
    width = _width(line for pair in pairs for line in pair)
    full = [pair for pair in pairs if _is_full(*pair, width, share=1)]
    run_on = sum(_runs_on(*pair) for pair in full)
    is_wrapped = 3 * len(full) >= 2 * len(pairs) and 4 * run_on >= len(full) > 0
    return width if is_wrapped and _USUAL_WIDTH <= width <= _WIDEST else None


def _is_wrapped(block: Sequence[_Line], n: int) -> bool:
    """Whether line `n - 1` is full, among lines that are mostly full and end in mid-sentence."""
    near = block[max(n - 1 - _NEAR, 0) : n + _NEAR]
    width = _width(near)
    if not _NARROWEST <= width <= _WIDEST or not _is_full(block[n - 1], block[n], width):
        return False
    full = short = run_on = 0
    for before, line in _prose_pairs(near):
        if _is_full(before, line, width):
            full += 1
            run_on += _runs_on(before, line)
        else:
            # A short line may end a paragraph, but seldom without punctuation.
            short += 1 if before.is_closed or before.text[-1] == ":" else 3
    if full < short or full > 4 * run_on + 3 or (not run_on and _opens(block[n])):
        return False
    if any(_INNER_STOP.search(line.text) for line in near):
        return True
    if any(line.is_closed for line in near):
        return run_on > 0 or (width >= _USUAL_WIDTH and not near[0].text.istitle())
    return run_on > 0 and short == 0 and width >= _USUAL_WIDTH


def _opens(line: _Line) -> bool:
    return line.first in OPENERS and line.first != "I"


def _prose_pairs(lines: Sequence[_Line]) -> Iterator[tuple[_Line, _Line]]:
    return ((a, b) for a, b in pairwise(lines) if a.kind in ("prose", "item") and b.kind == "prose")


def _width(lines: Iterable[_Line]) -> int:
    """That of the widest line which could have been broken."""
    return max((line.width for line in lines if len(line.first) < len(line.text)), default=0)


def _is_full(line: _Line, following: _Line, width: int, share: float = _FULL) -> bool:
    return line.width + 1 + len(following.first) > share * width


def _runs_on(before: _Line, line: _Line) -> bool:
    goes_on = line.text[0].islower() or before.last[-1] == "," or before.last in _LEADS_ON
    return goes_on and not before.is_closed
