"""What a report is made of. Analyses give these, and know nothing of drawing or HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Points = Sequence[tuple[float | str, float]]
Table = Sequence[Sequence[str]]
"""A head, and rows."""


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    y_label: str
    series: Mapping[str, Points]
    joined: bool = True
    """Whether lines join the points."""


@dataclass(frozen=True)
class Section:
    name: str
    """That of its figure's files."""
    title: str
    explanation: str
    panels: Sequence[Panel] = ()
    tables: Mapping[str, Table] = field(default_factory=dict)
    """By caption."""
    needs: str = ""
    """What a comparison must have for this to apply."""

    @property
    def applies(self) -> bool:
        return bool(self.panels or self.tables)
