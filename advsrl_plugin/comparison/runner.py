"""Working through an experiment's jobs."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from allennlp.common import Tqdm

from advsrl.errors import InputError
from advsrl.formats.json_checks import Json
from advsrl_plugin.comparison import provenance
from advsrl_plugin.comparison.experiment import Job
from advsrl_plugin.comparison.store import Run


def settle_other_code(jobs: Sequence[Job], folder: Path, code: Json, choice: str) -> None:
    """Deals with the runs that would be kept, but that other code than `code` has worked on.

    The `choice` is to `refuse` to add to them, to `retrain` them, or to `mix` them with new ones.
    """
    others: list[tuple[Run, Json]] = []
    all_done = True
    for job in jobs:
        run, training = _run(job, folder), job.training_fingerprint
        all_done &= (done := run.is_done(job.fingerprint))
        is_kept = done or run.is_trained(training) or run.can_recover(training)
        if is_kept and (old := [other for other in run.codes() if other != code]):
            others.append((run, old[0]))
    if choice == "retrain":
        for run, _ in others:
            run.forget()
    elif choice == "refuse" and others and not all_done:
        raise InputError(
            f"other code made {len(others)} of the {len(jobs)} runs"
            f" ({provenance.difference(others[0][1], code)}). Give --other-code retrain to train"
            " them again, or --other-code mix to keep them, which the report will then say",
            folder,
        )


def run_all(
    jobs: Sequence[Job], folder: Path, at_once: int, packages: Sequence[str]
) -> Iterator[tuple[Job, str | None]]:
    """Runs the jobs that are not done. Yields each as it ends, with why it failed if it did."""
    waiting = [job for job in jobs if not _run(job, folder).is_done(job.fingerprint)]
    running: dict[subprocess.Popen, Job] = {}
    gpus: dict[subprocess.Popen, str | None] = {}
    threads = max(1, torch.get_num_threads() // min(at_once, len(waiting) or 1))
    bar = Tqdm.tqdm(total=len(jobs), initial=len(jobs) - len(waiting), unit="run")
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                job = waiting.pop(0)
                gpu = _idlest_gpu(job, [gpus[process] for process in running])
                process = _start(job, folder, threads, packages, gpu)
                running[process], gpus[process] = job, gpu
            if (state := ", ".join(_state(job, folder) for job in running.values())) != bar.postfix:
                bar.set_postfix_str(state)
            time.sleep(0.2)
            for process in [process for process in running if process.poll() is not None]:
                bar.update()
                job = running.pop(process)
                yield job, _cause(process, _run(job, folder)) if process.returncode else None
    finally:
        bar.close()
        for process in running:
            process.kill()


def _run(job: Job, folder: Path) -> Run:
    return Run(folder, job.variant, job.seed)


def _idlest_gpu(job: Job, busy: Sequence[str | None]) -> str | None:
    """Its name in `CUDA_VISIBLE_DEVICES`. `None` without a GPU, or if the config names its own."""
    if "distributed" in job.config or job.config.get("trainer", {}).get("cuda_device") is not None:
        return None
    count, visible = torch.cuda.device_count(), os.environ.get("CUDA_VISIBLE_DEVICES")
    names = visible.split(",")[:count] if visible else map(str, range(count))
    return min(names, key=Counter(busy).__getitem__, default=None)


def _start(
    job: Job, folder: Path, threads: int, packages: Sequence[str], gpu: str | None = None
) -> subprocess.Popen:
    run = _run(job, folder)
    run.folder.mkdir(parents=True, exist_ok=True)
    (order := run.folder / "job.json").write_text(json.dumps(asdict(job)))
    command = [sys.executable, "-m", f"{__package__}.worker", str(folder), *packages]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    if gpu is not None:
        environment["CUDA_VISIBLE_DEVICES"] = gpu
    with order.open() as stdin, run.log.open("a") as log:
        return subprocess.Popen(command, stdin=stdin, stdout=log, stderr=log, env=environment)


def _state(job: Job, folder: Path) -> str:
    epochs = len(list(_run(job, folder).training.glob("metrics_epoch_*.json")))
    return f"{job.variant} seed {job.seed}: {epochs} epochs done"


def _cause(process: subprocess.Popen, run: Run) -> str:
    if process.returncode < 0:
        return f"killed by signal {-process.returncode}; see {run.log}"
    last_line = run.log.read_text(errors="replace").strip().rpartition("\n")[2]
    return f"{last_line[:300]}; see {run.log}"
