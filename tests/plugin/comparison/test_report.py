import re
import shutil

from advsrl_plugin.comparison.report import write_report
from tests.helpers import ROOT


def test_a_folder_of_an_earlier_release_gives_all_that_it_can(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/0.2.0-comparison", tmp_path / "old")
    (folder / "tables").mkdir()
    for name in ("gap-dropped.tex", "mine.tex"):
        (folder / "tables" / name).touch()
    page = write_report(folder).read_text(encoding="utf-8")
    assert re.findall(r'<h2 id="(\w+)"', page) == [
        *("results", "precision_recall", "complexity", "length", "training"),
        *("probe", "labels", "clusters"),
    ]
    assert "On dev, clusters scores 1.0 points of F1 above plain, but one seed" in page
    assert "Code and versions</b> needs" in page
    assert "clusters,plain,1,31.325,31.325,1.022" in (folder / "tables/results.csv").read_text(
        "utf-8"
    )
    assert [(folder / f"tables/{n}.tex").exists() for n in ("gap-dropped", "mine")] == [False, True]
