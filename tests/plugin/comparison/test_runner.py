import sys
from importlib import metadata

import pytest
import torch

from advsrl_plugin import InputError
from advsrl_plugin.comparison import runner
from advsrl_plugin.comparison.experiment import Job
from advsrl_plugin.comparison.provenance import current_code
from advsrl_plugin.comparison.store import Run, write_json

NOW = {"hash": "new", "versions": {"torch": "2"}}


def jobs(seeds, config=None):
    return [Job("v", seed, config or {}, {}, "trained", "tested") for seed in range(seeds)]


def done(folder, seed, code):
    (run := Run(folder, "v", seed)).folder.mkdir(parents=True)
    write_json(run.result_file, {"fingerprint": "tested"})
    if code:
        write_json(run.code_file, {"codes": [code]})
    return run


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (NOW | {"hash": "old"}, "the hash was old and is new"),
        (NOW | {"versions": {"torch": "1"}}, "torch was 1 and is 2"),
        (None, "did not record"),
    ],
)
def test_runs_of_other_code_get_no_company_unless_asked(tmp_path, code, cause):
    old, new = done(tmp_path, 0, code), done(tmp_path, 1, NOW)
    runner.settle_other_code(jobs(2), tmp_path, NOW, "refuse")  # nothing is left to run
    with pytest.raises(InputError, match=f"1 of the 3 runs .*{cause}"):
        runner.settle_other_code(jobs(3), tmp_path, NOW, "refuse")
    runner.settle_other_code(jobs(3), tmp_path, NOW, "mix")
    assert old.is_done("tested")
    runner.settle_other_code(jobs(3), tmp_path, NOW, "retrain")
    assert (old.is_done("tested"), new.is_done("tested")) == (False, True)


def test_a_checkpoint_of_other_code_is_not_resumed_in_silence(tmp_path):
    run = done(tmp_path, 0, NOW | {"hash": "old"})
    run.result_file.unlink()
    run.started.write_text("trained")
    runner.settle_other_code(jobs(1), tmp_path, NOW, "refuse")  # nothing of it would be kept
    run.training.mkdir()
    (run.training / "training_state_e1_b0.th").touch()
    with pytest.raises(InputError, match="other code"):
        runner.settle_other_code(jobs(1), tmp_path, NOW, "refuse")


def test_the_hash_follows_the_source_and_not_its_place_or_line_ends(tmp_path, monkeypatch):
    def code(place, source):
        (tmp_path / place / "mine").mkdir(parents=True)
        (tmp_path / place / "mine/__init__.py").touch()
        (tmp_path / place / "mine/layer.py").write_bytes(source)
        monkeypatch.syspath_prepend(tmp_path / place)
        found = current_code(["mine"])
        del sys.modules["mine"]
        return found

    first = code("a", b"x = 1\n")
    assert first == code("b", b"x = 1\r\n") != code("c", b"x = 2\n")
    assert first["versions"]["torch"] == metadata.version("torch")


@pytest.mark.parametrize(
    ("gpus", "visible", "config", "expected"),
    [
        (1, "", {}, ["0", "0", "0"]),
        (2, "4,6", {}, ["4", "6", "4"]),
        (2, "4,6", {"trainer": {"cuda_device": 1}}, ["4,6"] * 3),
        (0, "", {}, [None] * 3),
    ],
)
def test_runs_at_once_share_the_gpus(tmp_path, monkeypatch, gpus, visible, config, expected):
    given = []

    class Process:
        returncode = 0

        def __init__(self, *_, env, **__):
            given.append(env.get("CUDA_VISIBLE_DEVICES"))

        def poll(self):
            return 0

    monkeypatch.setattr(runner.subprocess, "Popen", Process)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if visible:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert len(list(runner.run_all(jobs(3, config), tmp_path, 3, []))) == 3
    assert given == expected
