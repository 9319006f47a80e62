"""The wheel, used outside the checkout. Its dependencies come from the tests' environment."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from advsrl_plugin.__main__ import set_up
from tests.helpers import ROOT


def python(*arguments, cwd, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )


@pytest.mark.slow
def test_an_installed_wheel_trains_and_predicts(tmp_path, vectors):
    source = shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "runs", "build", "ewt")
    )
    site, work = tmp_path / "site", tmp_path / "work"

    def run(*arguments, cwd=work):
        done = python("-m", *arguments, cwd=cwd, PYTHONPATH=str(site))
        assert done.returncode == 0, done.stderr[-2000:]

    run("pip", "install", "--no-deps", "--target", site, source, cwd=tmp_path)
    modules = [
        {p.relative_to(root) for p in root.glob("advsrl*/**/*.*") if p.suffix != ".pyc"}
        for root in (source, site)
    ]
    assert modules[0] < modules[1]
    shutil.rmtree(source)
    (site / "advsrl_plugin/starter/fixtures/from_the_wheel").touch()
    run("advsrl_plugin", work, cwd=tmp_path)
    assert (work / "fixtures/from_the_wheel").exists()

    call = f"vectors='{vectors}', epochs=1, layers=1, hidden=8"
    (work / "mine.jsonnet").write_text(f"(import 'training_configs/he2017_adv.jsonnet')({call})")
    run("allennlp", "train", "mine.jsonnet", "-s", "run")
    run("allennlp", "predict", "run/model.tar.gz", "fixtures/demo.jsonl", "--output-file", "out")
    assert json.loads((work / "out").read_text().splitlines()[0])["words"][1] == "museum"


def test_setting_a_folder_up_keeps_what_it_has(tmp_path):
    (plugins := tmp_path / ".allennlp_plugins").write_text("mine")
    assert set_up(tmp_path) == []
    (config := tmp_path / "training_configs/adan.jsonnet").write_text("changed")
    assert set_up(tmp_path) == [config]
    assert config.read_text() == "changed"
    assert plugins.read_text() == "mine\nadvsrl_plugin\n"


def test_without_the_train_extra_the_import_gives_the_documented_lines():
    error = python("-S", "-c", "import advsrl_plugin", cwd=ROOT).stderr
    lines = error.strip().splitlines()[-2:]
    assert [line.split()[:2] for line in lines] == [["pip", "install"]] * 2
    assert all(line in (ROOT / "docs/install.md").read_text(encoding="utf-8") for line in lines)
