"""One run, in a process of its own: stock training, then the tests. The job comes on stdin."""

import json
import logging
import shutil
import sys
from copy import deepcopy
from pathlib import Path

from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.plugins import import_plugins
from allennlp.common.util import import_module_and_submodules
from filelock import FileLock

from advsrl_plugin.checkpoints import remove_torn_checkpoints
from advsrl_plugin.comparison.experiment import Job
from advsrl_plugin.comparison.store import Run, write_json
from advsrl_plugin.comparison.testing import evaluate


def complete(job: Job, run: Run, packages: list[str]) -> None:
    # The worker of a killed comparison may still be at it. Then its result will do.
    with FileLock(run.folder / ".lock"):
        if not run.is_done(job.fingerprint):
            run.result_file.unlink(missing_ok=True)
            _train(job, run, packages)
            write_json(run.result_file, evaluate(job, run))


def _train(job: Job, run: Run, packages: list[str]) -> None:
    started, finished = run.folder / ".started", run.folder / ".finished"
    if _holds(finished, job) and (run.training / "model.tar.gz").exists():
        return
    finished.unlink(missing_ok=True)
    remove_torn_checkpoints(run.training)
    recover = _holds(started, job) and any(run.training.glob("training_state_*.th"))
    if not recover:
        shutil.rmtree(run.training, ignore_errors=True)
    started.write_text(job.training_fingerprint)
    params = Params(deepcopy(job.config))
    try:
        train_model(
            params, run.training, recover, include_package=packages, file_friendly_logging=True
        )
    except Exception:
        if recover:  # the checkpoint may be at fault, so the next try starts afresh
            started.unlink()
        raise
    finished.write_text(job.training_fingerprint)
    for checkpoint in run.training.glob("*.th"):
        checkpoint.unlink()


def _holds(marker: Path, job: Job) -> bool:
    return marker.exists() and marker.read_text() == job.training_fingerprint


def main() -> None:
    logging.basicConfig(level=logging.INFO)
    folder, *packages = sys.argv[1:]
    job = Job(**json.load(sys.stdin))
    import_plugins()
    for package in packages:
        import_module_and_submodules(package)
    complete(job, Run(Path(folder), job.variant, job.seed), packages)


if __name__ == "__main__":
    main()
