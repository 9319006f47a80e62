import json
import os
import shutil
import subprocess
import sys

import huggingface_hub
import pytest

import advsrl
from advsrl.loading import fingerprint
from tests.helpers import ROOT, roles

STORED = ROOT / "tests/stored/0.4.0-folder"


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(STORED / "model", tmp_path / "model")


def edit_manifest(folder, **changes):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | changes))


def test_the_stored_folder_answers_as_it_did():
    expected = list(map(json.loads, (STORED / "predictions.jsonl").read_text().splitlines()))
    found = list(advsrl.load(STORED / "model").pipe({"words": a["words"]} for a in expected))
    assert any(p["arguments"] for answer in expected for p in answer["predicates"])
    assert list(map(roles, found)) == list(map(roles, expected))


@pytest.mark.parametrize(
    "name", ["weights.safetensors", "tables.json", "encode.onnx", "manifest.json"]
)
@pytest.mark.parametrize("damage", ["cut", "changed", "missing"])
def test_a_damaged_folder_gets_a_clear_error(copy, name, damage):
    content = (copy / name).read_bytes()
    (copy / name).unlink()
    if damage != "missing":
        (copy / name).write_bytes(
            content[:-9] if damage == "cut" else content.replace(b"e", b"a", 3)
        )
    with pytest.raises(advsrl.InputError, match=name):
        advsrl.load(copy)


def test_a_newer_format_is_refused_and_a_credit_may_be_added(copy):
    edit_manifest(copy, credit="Passed on by a lab")
    advsrl.load(copy)
    edit_manifest(copy, format_version=2)
    with pytest.raises(advsrl.InputError, match="version 2, which needs a newer advsrl"):
        advsrl.load(copy)


def test_an_unknown_name_lists_the_shipped_models():
    with pytest.raises(advsrl.InputError, match=r"smal: no such .* are .*small"):
        advsrl.load("smal")


def test_a_hub_name_fetches_its_part_of_the_repository(copy, monkeypatch):
    def snapshot_download(repository, revision, allow_patterns):
        assert (repository, revision, allow_patterns) == ("lab/srl", "v2", ["model", "model/*"])
        return copy.parent

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    assert (
        fingerprint("hf://lab/srl@v2/model")
        == fingerprint(STORED / "model")
        != fingerprint("small")
    )


def test_a_first_run_is_light_and_leaves_nothing_in_the_home_folder(tmp_path):
    code = """
import sys, advsrl
print(*sorted({"allennlp", "onnxruntime", "spacy", "torch", "transformers"} & set(sys.modules)))
print(advsrl.load()({"words": ["We", "left"]})["verbs"][0]["verb"], "torch" in sys.modules)
"""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_", "CI"))}
    environment |= {"HOME": str(tmp_path), "PYTHONPATH": str(ROOT)}
    output = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert output == "\nleft False\n"
    assert list(tmp_path.iterdir()) == []
