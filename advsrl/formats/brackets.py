"""Start-End columns, which spell a span as `(A0*`, `*`, `*)`."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from advsrl.annotation import Argument, Sentence, shared_argument
from advsrl.errors import quote
from advsrl.formats.columns import Block, predicates_by_word
from advsrl.lexicon import lemma_of

_ROLE = r"[^()*\s]"
_CELL = re.compile(rf"((?:\({_ROLE}+)*)\*((?:{_ROLE}*\))*)")

_STARLESS = re.compile(rf"((?:\({_ROLE}+)+)(\)+)")  # DKPro writes (A0) for (A0*)


def is_bracket_tag(cell: str) -> bool:
    """Whether the cell is meant as a Start-End tag. It may still be malformed."""
    return "*" in cell or bool(_STARLESS.fullmatch(cell))


@lru_cache(maxsize=4096)
def _parse(cell: str) -> tuple[list[str], list[str]] | None:
    """The roles that a cell opens, and those that it closes (unnamed but in the 2004 style)."""
    match = _CELL.fullmatch(cell) or _STARLESS.fullmatch(cell)
    return (match[1].split("(")[1:], match[2].split(")")[:-1]) if match else None


def read_brackets(block: Block, column: int) -> list[Argument]:
    """The spans of one column, from left to right and outer before inner."""
    return parse_brackets(block.columns[column], f"in column {column + 1}", block.error)


def parse_brackets(
    cells: Sequence[str], where: str, error: Callable[[str, int], Exception]
) -> list[Argument]:
    """`error` takes a cause and the row of its cell."""
    spans: list[Argument] = []
    unclosed: list[tuple[str, int, int]] = []  # role, start, place in `spans`
    for row, cell in enumerate(cells):
        if cell == "*":
            continue
        parsed = _parse(cell)
        if parsed is None:
            cause = f"expected a tag such as (A0*, * or *) {where}, found {quote(cell)}"
            raise error(cause, row)
        for role in parsed[0]:
            place = len(spans)
            unclosed.append((role, row, place))
        for name in parsed[1]:
            if not unclosed or name not in ("", unclosed[-1][0]):
                raise error(f"{quote(cell)} {where} closes a span that is not open", row)
            role, start, place = unclosed.pop()
            spans.insert(place, shared_argument(role, start, row + 1))
    if unclosed:
        role, start, _ = unclosed[-1]
        raise error(f"the span ({role}* {where} is never closed", start)
    return spans


def format_brackets(parts: Sequence[Argument], length: int) -> list[str]:
    """The column for sorted `parts`, which may nest but not cross."""
    opening, closing = [""] * length, [""] * length
    enclosing: list[Argument] = []
    for part in parts:
        if not re.fullmatch(_ROLE + "+", part.role):
            raise ValueError(f"brackets cannot hold the role {quote(part.role)}")
        enclosing = [outer for outer in enclosing if outer.end > part.start]
        if enclosing and enclosing[-1].end < part.end:
            raise ValueError(f"brackets cannot hold {enclosing[-1].role} crossing {part.role}")
        enclosing.append(part)
        opening[part.start] += "(" + part.role
        closing[part.end - 1] += ")"
    return [f"{left}*{right}" for left, right in zip(opening, closing, strict=True)]


def read_target(lemma: str, number: str) -> tuple[str | None, str | None]:
    """The lemma and the sense that a target's two cells give. `number` may be a whole roleset."""
    if "." in number.strip("."):
        return number.rpartition(".")[0], number
    if lemma in ("-", "_"):
        return None, None if number == "-" else number
    return lemma, None if number == "-" else f"{lemma}.{number}"


def format_targets(sentence: Sentence) -> tuple[list[str], list[str]]:
    """The columns of sense numbers and of lemmas. An unknown lemma is `_`."""
    senses, lemmas = (["-"] * len(sentence.words) for _ in range(2))
    for row, predicate in predicates_by_word(sentence).items():
        lemma = lemma_of(predicate) or "_"
        lemmas[row] = "_" if lemma == "-" or "*" in lemma else lemma
        senses[row] = (predicate.sense or "").rpartition(".")[2] or "-"
    return senses, lemmas
