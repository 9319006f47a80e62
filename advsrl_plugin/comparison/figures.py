"""Drawing a section's panels."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline
from matplotlib.ticker import MaxNLocator
from scipy.spatial import ConvexHull

from advsrl_plugin.comparison.sections import Curve, Panel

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
    columns, rows = min(len(panels), _ACROSS), -(-len(panels) // _ACROSS)
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure((3.4 * columns + 1.2, 2.9 * rows), layout="constrained")
        legend: dict[str, Line2D] = {}
        for place, panel in enumerate(panels, 1):
            legend |= draw_panel(figure.add_subplot(rows, columns, place), panel, variants)
        figure.legend([*legend.values()], [*legend], loc="outside right center", frameon=False)
        for file in files:
            figure.savefig(file)


def draw_panel(axes: Axes, panel: Panel, variants: Sequence[str]) -> dict[str, Line2D]:
    """Each of `variants` has the same colour and marker in every panel."""
    axes.set(title=panel.title, xlabel=panel.x_label, ylabel=panel.y_label)
    axes.grid(alpha=0.25)
    xs = [x for curve in panel.series.values() for seeds in curve for x, _ in seeds]
    if names := [*dict.fromkeys(x for x in xs if isinstance(x, str))]:
        axes.set_xticks(range(len(names)), names)
    elif all(type(x) is int for x in xs):
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    lines = {}
    for name, curve in panel.series.items():
        n, clouds = variants.index(name), _clouds(curve, names)
        [lines[name]] = axes.plot(
            *np.reshape([cloud.mean(axis=0) for cloud in clouds], (-1, 2)).T,
            _MARKERS[n % len(_MARKERS)] + "-" * panel.joined,
            color=f"C{n}",
            markersize=3.5,
            linewidth=1.2,
            alpha=0.85,
        )
        if any(len(cloud) > 1 for cloud in clouds):
            _draw_band(axes, clouds, f"C{n}")
    return lines


def _clouds(curve: Curve, names: list[str]) -> list[np.ndarray]:
    """Each point's seeds. Shape: (seeds, 2)."""
    return [
        np.array([(names.index(x) if isinstance(x, str) else x, y) for x, y in seeds])
        for seeds in curve
    ]


def _draw_band(axes: Axes, clouds: Sequence[np.ndarray], colour: str) -> None:
    """The area that the seeds' own curves span. Where seeds differ in x too, it widens that way."""
    if len(clouds) == 1:
        axes.plot(*clouds[0].T, color=colour, alpha=0.2, linewidth=6, solid_capstyle="butt")
        return
    outlines = []
    for step in pairwise(clouds):
        corners = np.concatenate([*step, *step])  # Qhull wants four, and `QJ` lets them be in line
        ring = corners[ConvexHull(corners, qhull_options="QJ").vertices]
        outlines.append(Outline(np.vstack([ring, ring[:1]]), closed=True))
    # One path, so that it is no darker where its parts overlap.
    band = Outline.make_compound_path(*outlines)
    axes.add_patch(PathPatch(band, facecolor=colour, alpha=0.18, linewidth=0))
