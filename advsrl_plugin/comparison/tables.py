"""A table as LaTeX, for a paper, and as CSV, for a spreadsheet."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from advsrl.events.writers import write_csv
from advsrl.formats.files import drafted
from advsrl_plugin.comparison.sections import Cell, Number, Table

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    # After `\\` or a rule, a bracket or a star would be read as its argument.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
    }
)
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_LONGEST_UNWRAPPED = 32


def write_table(table: Table, tex: Path, csv: Path, cautions: Sequence[str] = ()) -> None:
    with drafted(tex) as draft:
        draft.write_text(latex(table, cautions), encoding="utf-8")
    columns = [part for column in zip(*table, strict=True) for part in _csv_columns(*column)]
    names = _unique([name for name, _ in columns])
    rows = zip(*(cells for _, cells in columns), strict=True)
    with drafted(csv) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        write_csv((dict(zip(names, row, strict=True)) for row in rows), file)


def latex(table: Table, cautions: Sequence[str] = ()) -> str:
    """A `tabular` alone, so that the paper gives it its own caption and size."""
    head, *rows = (" & ".join(map(_latex_cell, row)) + r" \\" for row in table)
    alignments = "".join(map(_alignment, zip(*table[1:], strict=True)))
    lines = [
        r"% Needs \usepackage{booktabs}.",
        *(f"% Caution: {_one_line(caution)}" for caution in cautions),
        rf"\begin{{tabular}}{{{alignments}}}",
        *(r"\toprule", head, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _latex_cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return f"${cell}$".replace("±", r"\pm").replace(" [", r"\ [")
    return _LIGATURE.sub(r"\1{\\kern0pt}", _one_line(cell).translate(_ESCAPES))


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _alignment(cells: Sequence[Cell]) -> str:
    if not all(isinstance(cell, str) for cell in cells):
        return "r"
    return r"p{0.3\linewidth}" if max(map(len, map(str, cells))) > _LONGEST_UNWRAPPED else "l"


def _csv_columns(head: Cell, *cells: Cell) -> Iterator[tuple[str, list]]:
    """A deviation, and each bound of an interval, gets a column of its own."""
    parts = [_csv_parts(cell) for cell in cells]
    for suffix in dict.fromkeys(suffix for part in parts for suffix in part):
        yield f"{head}{suffix}", [part.get(suffix) for part in parts]


def _csv_parts(cell: Cell) -> dict[str, str | float]:
    if not isinstance(cell, Number):
        return {"": cell}
    low, high = cell.interval or (None, None)
    parts = {"": cell.value, " sd": cell.deviation, " low": low, " high": high}
    return {suffix: round(float(x), 3) for suffix, x in parts.items() if x is not None}


def _unique(names: Sequence[str]) -> list[str]:
    """A variant or a role may have the name of another column."""
    unique: list[str] = []
    for name in names:
        while name in unique:
            name += "_"
        unique.append(name)
    return unique
