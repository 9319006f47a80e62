"""Working through an experiment's jobs."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from allennlp.common import Tqdm

from advsrl_plugin.comparison.experiment import Job
from advsrl_plugin.comparison.store import Run


def run_all(
    jobs: Sequence[Job], folder: Path, at_once: int, packages: Sequence[str]
) -> Iterator[tuple[Job, str | None]]:
    """Runs the jobs that are not done. Yields each as it ends, with why it failed if it did."""
    waiting = [job for job in jobs if not _run(job, folder).is_done(job.fingerprint)]
    running: dict[subprocess.Popen, Job] = {}
    threads = max(1, torch.get_num_threads() // min(at_once, len(waiting) or 1))
    bar = Tqdm.tqdm(total=len(jobs), initial=len(jobs) - len(waiting), unit="run")
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                job = waiting.pop(0)
                running[_start(job, folder, threads, packages)] = job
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


def _start(job: Job, folder: Path, threads: int, packages: Sequence[str]) -> subprocess.Popen:
    run = _run(job, folder)
    run.folder.mkdir(parents=True, exist_ok=True)
    (order := run.folder / "job.json").write_text(json.dumps(asdict(job)))
    command = [sys.executable, "-m", f"{__package__}.worker", str(folder), *packages]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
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
