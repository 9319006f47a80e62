from matplotlib.figure import Figure

from advsrl_plugin.comparison.figures import draw_panel
from advsrl_plugin.comparison.sections import Panel


def drawn(curve):
    axes = Figure().add_subplot()
    [line] = draw_panel(axes, Panel("", "", "", {"a": curve}), ["a"]).values()
    outlines = [outline for patch in axes.patches for outline in patch.get_path().to_polygons()]
    return line.get_xydata().tolist(), [{*map(tuple, outline.tolist())} for outline in outlines]


def test_the_line_is_the_mean_and_the_band_spans_the_seeds():
    line, band = drawn([[("1-5", 70), ("1-5", 74)], [("6-10", 61), ("6-10", 59)]])
    assert line == [[0, 72], [1, 60]]
    assert band == [{(0, 70), (0, 74), (1, 59), (1, 61)}]


def test_one_seed_has_no_band_and_equal_seeds_can_be_drawn():
    assert drawn([[(1, 5)], [(2, 6)]]) == ([[1, 5], [2, 6]], [])
    assert drawn([[(0.0, 0.0)] * 3] * 2)[0] == [[0, 0], [0, 0]]
