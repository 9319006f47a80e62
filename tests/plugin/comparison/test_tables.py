import csv
import shutil
import subprocess

import pytest

from advsrl_plugin.comparison.sections import points, signed_points
from advsrl_plugin.comparison.tables import latex, write_table

TEXTS = [r"\input{x}", "[a]_b", "*50% & $1 #2", "a--b ^~ <i>|", '"q" !`', "=1+1", "-x", "@é"]


def read_back(folder, table):
    write_table(table, folder / "t.tex", folder / "t.csv")
    with (folder / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_numbers_are_mathematics_in_latex_and_have_their_own_columns_in_csv(tmp_path):
    table = [
        ["variant", "n", "F1", "gain"],
        ["base", 3, points(0.80123, 0.004), ""],
        ["he_adv", 1, points(0.79), signed_points(-0.0112, (-0.02, 0.0004))],
    ]
    assert read_back(tmp_path, table) == [
        ["variant", "n", "F1", "F1 sd", "gain", "gain low", "gain high"],
        ["base", "3", "80.123", "0.4", "", "", ""],
        ["he_adv", "1", "79.0", "", "-1.12", "-2.0", "0.04"],
    ]
    assert r"{lrrr}" in latex(table)
    assert r"base & $3$ & $80.1 \pm 0.4$ &  \\" in latex(table)
    assert r"he\_adv & $1$ & $79.0$ & $-1.1\ [-2.0, +0.0]$ \\" in latex(table)


def test_no_text_becomes_a_formula_and_no_column_is_lost(tmp_path):
    rows = read_back(tmp_path, [["=A1", "x", "x"], *([text, 1, 2] for text in TEXTS)])
    assert rows[0] == ["'=A1", "x", "x_"]
    assert [row[0] for row in rows[1:]] == [*TEXTS[:5], "'=1+1", "'-x", "'@é"]


def test_no_text_becomes_a_latex_command():
    assert r"{[}\textbackslash{}x\{\%\} \& \$\_{]} \\" in latex([["a"], ["[\\x{%}\n& $_]"]])


def test_a_caution_cannot_leave_its_comment():
    assert "\n% Caution: a \\b\n\\begin" in latex([["x"], [1]], ["a\n\\b"])


@pytest.mark.skipif(not all(map(shutil.which, ["pdflatex", "pdftotext"])), reason="needs LaTeX")
def test_latex_prints_the_text_as_it_was(tmp_path):
    read_back(tmp_path, [["text"], *([text] for text in TEXTS)])
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs}"
        r"\pagestyle{empty}\begin{document}\input{t}\end{document}"
    )
    for command in ("pdflatex -interaction=batchmode paper", "pdftotext -layout paper.pdf"):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "paper.txt").read_text("utf-8").split() == " ".join(["text", *TEXTS]).split()
