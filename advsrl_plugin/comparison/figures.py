"""Drawing a section's panels."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from advsrl_plugin.comparison.sections import Panel

_MARKERS = "os^Dv<>PX*"
_ACROSS = 3
_STYLE = {
    "text.parse_math": False,  # a name with dollar signs is text
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def draw(panels: Sequence[Panel], variants: Sequence[str], files: Sequence[Path]) -> None:
    """Each of `variants` has the same colour and marker in every figure."""
    columns, rows = min(len(panels), _ACROSS), -(-len(panels) // _ACROSS)
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure((3.4 * columns + 1.2, 2.9 * rows), layout="constrained")
        legend = {}
        for place, panel in enumerate(panels, 1):
            axes = figure.add_subplot(rows, columns, place)
            axes.set(title=panel.title, xlabel=panel.x_label, ylabel=panel.y_label)
            axes.grid(alpha=0.25)
            for name, points in panel.series.items():
                n = variants.index(name)
                [legend[name]] = axes.plot(
                    [x for x, _ in points],
                    [y for _, y in points],
                    _MARKERS[n % len(_MARKERS)] + "-" * panel.joined,
                    color=f"C{n}",
                    markersize=3.5,
                    linewidth=1.2,
                    alpha=0.85,
                )
            if all(type(x) is int for points in panel.series.values() for x, _ in points):
                axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        figure.legend(legend.values(), legend, loc="outside right center", frameon=False)
        for file in files:
            figure.savefig(file)
