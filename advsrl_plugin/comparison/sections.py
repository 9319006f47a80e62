"""What a report is made of. Analyses give these, and know nothing of drawing or HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Number:
    """A cell that a page and a paper show rounded, and that a spreadsheet gets as numbers."""

    value: float
    deviation: float | None = None
    interval: Sequence[float] | None = None
    spec: str = ".1f"

    def __str__(self) -> str:
        text = format(self.value, self.spec)
        if self.deviation is not None:
            text += f" ± {self.deviation:.1f}"
        if self.interval:
            text += f" [{', '.join(format(bound, self.spec) for bound in self.interval)}]"
        return text


Cell = str | int | Number
Table = Sequence[Sequence[Cell]]
"""A head, and rows. An empty string is an empty cell."""
Point = tuple[float | str, float]
Curve = Sequence[Sequence[Point]]
"""For each point of a curve, where each seed puts it."""


def points(fraction: float | None, deviation: float | None = None) -> Cell:
    """A score or a share, in percent."""
    return "" if fraction is None else Number(100 * fraction, deviation and 100 * deviation)


def signed_points(mean: float, interval: Sequence[float] | None) -> Number:
    """A difference between scores, in percentage points."""
    return Number(100 * mean, None, interval and [100 * bound for bound in interval], "+z.1f")


def without_empty_columns(table: Table) -> Table:
    columns = (column for column in zip(*table, strict=True) if any(c != "" for c in column[1:]))
    return list(zip(*columns, strict=True))


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    y_label: str
    series: Mapping[str, Curve]
    joined: bool = True
    """Whether lines join the points."""


@dataclass(frozen=True)
class Section:
    name: str
    """That of its figure's and tables' files."""
    title: str
    explanation: str
    panels: Sequence[Panel] = ()
    tables: Mapping[str, Table] = field(default_factory=dict)
    """By caption, which is empty or the name of a variant or a test set."""
    needs: str = ""
    """What a comparison must have for this to apply."""
    cautions: Mapping[str, str] = field(default_factory=dict)
    """Those that concern one table alone, by its caption."""

    @property
    def applies(self) -> bool:
        return bool(self.panels or self.tables)

    def stem(self, caption: str) -> str:
        """The name of a table's files, without their suffix."""
        return f"{self.name}-{caption}" if caption else self.name
