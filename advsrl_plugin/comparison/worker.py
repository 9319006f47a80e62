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

from advsrl.formats.json_checks import Json
from advsrl_plugin.checkpoints import remove_torn_checkpoints
from advsrl_plugin.comparison.experiment import Job
from advsrl_plugin.comparison.provenance import current_code
from advsrl_plugin.comparison.store import Run, write_json
from advsrl_plugin.comparison.testing import evaluate


def complete(job: Job, folder: Path, packages: list[str]) -> None:
    run, code = Run(folder, job.variant, job.seed), current_code(packages)
    # The worker of a killed comparison may still be at it. Then its result will do.
    with FileLock(run.folder / ".lock"):
        if run.is_done(job.fingerprint):
            return
        run.result_file.unlink(missing_ok=True)
        remove_torn_checkpoints(run.training)
        trained = run.is_trained(job.training_fingerprint)
        recover = run.can_recover(job.training_fingerprint)
        if not (trained or recover):
            run.forget()
            shutil.rmtree(run.training, ignore_errors=True)
        earlier = run.codes() if trained or recover else []
        write_json(run.code_file, {"codes": [*(c for c in earlier if c != code), code]}, indent=2)
        if not trained:
            _train(job, run, _sharing_labels(job.config, folder), recover, packages)
        write_json(run.result_file, evaluate(job, run))


def _sharing_labels(config: Json, folder: Path) -> Json:
    """A teacher labels a text once, for all seeds and variants."""
    config = deepcopy(config)
    if config["dataset_reader"].get("teacher"):
        config["dataset_reader"].setdefault("taught_folder", str(folder / "taught"))
    return config


def _train(job: Job, run: Run, config: Json, recover: bool, packages: list[str]) -> None:
    run.started.write_text(job.training_fingerprint)
    params = Params(config)
    try:
        train_model(
            params, run.training, recover, include_package=packages, file_friendly_logging=True
        )
    except Exception:
        if recover:  # the checkpoint may be at fault, so the next try starts afresh
            run.forget()
        raise
    run.finished.write_text(job.training_fingerprint)
    for checkpoint in run.training.glob("*.th"):
        checkpoint.unlink()


def main() -> None:
    logging.basicConfig(level=logging.INFO)
    folder, *packages = sys.argv[1:]
    job = Job(**json.load(sys.stdin))
    import_plugins()
    for package in packages:
        import_module_and_submodules(package)
    complete(job, Path(folder), packages)


if __name__ == "__main__":
    main()
