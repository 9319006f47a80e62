import errno
import io
import json
import os
import pickle
import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, redirect_stderr
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from advsrl import InputError, loading
from advsrl.bulk import journal, machine, tasks
from advsrl.bulk.items import Item
from advsrl.bulk.model import Model
from advsrl.bulk.outputs import Answers
from advsrl.cli import main
from tests.core.cli.running import ENVIRONMENT, report, requests, sentences, started, wait_until

INPUTS = ("a.jsonl", "b.txt", "c.csv", "--column", "body")


@pytest.fixture
def inputs(label, monkeypatch):
    """Requests with a bad one, a document of several stretches with a bad line, and a table."""
    monkeypatch.setattr(journal, "SAVE_EVERY", 0)
    monkeypatch.setattr("advsrl.text.stretches._USUAL", 100)
    Path("a.jsonl").write_text(requests(2) + "{broken\n")
    Path("b.txt").write_bytes(b"\xff\n" + report(16).encode())
    Path("c.csv").write_text("id,body\n1,We left.\n1,They came.\n")


@pytest.fixture
def stop_at(monkeypatch):
    """Makes a job stop in the middle of writing its item number `item`. Counts what it writes."""

    def stop_at(item, error=KeyboardInterrupt, append=journal.Journal.append):
        written = []

        def failing(self, text):
            append(self, text[: len(text) // 2] if len(written) == item else text)
            if len(written) == item:
                raise error
            written.append(text)

        monkeypatch.setattr(journal.Journal, "append", failing)
        return written

    return stop_at


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out.html", "out.txt"])
def test_wherever_a_job_stops_it_goes_on_to_the_same_output(label, inputs, stop_at, output):
    items = stop_at(None)
    unbroken = label(*INPUTS, "-o", output)
    expected = Path(output).read_bytes()
    for item in range(1, len(items)):
        Path(output).write_text("old")
        stop_at(item)
        stopped = label(*INPUTS, "-o", output)
        assert stopped.err.endswith("advsrl: interrupted; the same command goes on from here\n")
        assert (stopped.status, Path(output).read_text()) == (130, "old")
        written = stop_at(None)
        resumed = label(*INPUTS, "-o", output)
        assert (Path(output).read_bytes(), written) == (expected, items[item:])
        assert (resumed.status, resumed.err.split("\n", 1)[1]) == (1, unbroken.err)
    assert sorted(os.listdir()) == [*INPUTS[:3], output]


def _edit_in_secret():
    before = os.stat("c.csv")
    Path("c.csv").write_text(Path("c.csv").read_text().replace("left", "lost"))
    os.utime("c.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    return []


def _another_model():
    manifest = Path(shutil.copytree(loading.locate("small"), "mine"), "manifest.json")
    manifest.write_text(manifest.read_text() + "\n")
    return ["--model", "mine"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (_edit_in_secret, "input"),
        (_another_model, "model"),
        (lambda: ["--verbs-only"], "choice of options"),
        (lambda: ["--to", "text"], "choice of options"),
        (lambda: ["--encoding", "latin-1"], "choice of options"),
    ],
)
def test_a_job_that_has_changed_does_not_go_on(label, inputs, stop_at, change, named):
    stop_at(4)
    label(*INPUTS, "-o", "out.jsonl")
    stop_at(None)
    arguments = [*INPUTS, *change()]
    refused = label(*arguments, "-o", "out.jsonl")
    assert (refused.status, Path("out.jsonl").exists()) == (2, False)
    assert f"had another {named}; " in refused.err
    label(*arguments, "-o", "out.jsonl", "--restart")
    assert Path("out.jsonl").read_text() == label(*arguments).out


@pytest.mark.parametrize("damaged", ["text", "progress.json"])
def test_a_damaged_journal_is_not_trusted(label, inputs, stop_at, damaged):
    stop_at(4)
    label(*INPUTS, "-o", "out.jsonl")
    os.truncate(Path(".out.jsonl.unfinished", damaged), 10)
    stop_at(None)
    label(*INPUTS, "-o", "out.jsonl")
    assert Path("out.jsonl").read_text() == label(*INPUTS).out


def test_two_jobs_cannot_write_one_output(label, inputs):
    with journal.journal_for(Path("out.jsonl"), {}, restart=False):
        assert "another job is writing" in label(*INPUTS, "-o", "out.jsonl").err


def test_a_disk_that_fills_up_loses_no_work(label, inputs, capfd):
    expected = label(*INPUTS).out
    with capfd.disabled(), redirect_stderr(said := io.StringIO()), _files_up_to(len(expected) // 2):
        status = main(["label", *INPUTS, "-o", "out.jsonl"])
    assert (status, Path("out.jsonl").exists()) == (2, False)
    assert said.getvalue().endswith(
        "out.jsonl: File too large; the same command goes on from here\n"
    )
    assert "going on from" in label(*INPUTS, "-o", "out.jsonl").err
    assert Path("out.jsonl").read_text() == expected


@contextmanager
def _files_up_to(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_disk_that_fills_up_while_the_table_is_made_costs_no_labelling(
    label, inputs, stop_at, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr("advsrl.bulk.outputs.write_csv", Mock(side_effect=OSError(errno.ENOSPC, "")))
        assert label(*INPUTS, "-o", "out.csv").status == 2
    written = stop_at(None)
    label(*INPUTS, "-o", "out.csv")
    assert (Path("out.csv").read_bytes().decode(), written) == (label(*INPUTS, "--to=csv").out, [])


def test_only_a_large_job_starts_processes_and_it_reads_little_ahead(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 5)
    monkeypatch.setattr(tasks, "TASK_SIZE", 50)
    monkeypatch.setattr(machine, "ProcessPoolExecutor", pool := Mock(wraps=_threads))
    workers, numbers = machine.Machine(Model.named("small")), count()
    items = (Item("", {"id": n, "text": "We left."}) for n in numbers)
    assert len(list(workers.label(islice(items, 10), Answers().render))) == 10
    pool.assert_not_called()
    results = islice(workers.label(items, Answers().render), 100)
    assert [json.loads(result.rendered)["id"] for result in results] == list(range(10, 110))
    assert (pool.call_args.args[0], next(numbers) < 140) == (5, True)


def _threads(workers, *_):
    return ThreadPoolExecutor(workers)


@pytest.fixture(scope="module")
def long_job(tmp_path_factory):
    """Requests for about seven tasks, and what one process makes of them."""
    path = tmp_path_factory.mktemp("long") / "a.jsonl"
    padded = (json.dumps({"id": n, "text": s.ljust(1000)}) for n, s in enumerate(sentences(300)))
    path.write_text("\n".join(padded))
    main(["label", str(path), "-o", str(path.with_name("out.jsonl")), "--processes", "1"])
    return path, path.with_name("out.jsonl").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["job", "worker", "all, by Ctrl-C"])
def test_a_job_with_processes_survives_a_kill(label, long_job, victim):
    path, expected = long_job
    with started(path, "-o", "out.jsonl", "--processes", 2, start_new_session=True) as process:
        job = psutil.Process(process.pid)
        wait_until(lambda: len(_workers_of(job)) == 2)
        family = job.children()
        if victim == "job":
            process.kill()
        elif victim == "worker":
            _workers_of(job)[0].kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        said = process.communicate()[1].decode()  # which waits for the workers too
    wait_until(lambda: not any(map(_is_alive, family)))
    assert process.returncode == {"job": -9, "worker": 2}.get(victim, 130)
    assert victim == "job" or len(said.splitlines()) == 1
    assert not Path("out.jsonl").exists()
    assert "going on" in label(path, "-o", "out.jsonl", *["--processes=2"] * (victim == "job")).err
    assert Path("out.jsonl").read_bytes() == expected


def _workers_of(job):
    if not Path(".out.jsonl.unfinished/progress.json").exists():
        return []
    return [child for child in job.children() if "spawn_main" in " ".join(child.cmdline())]


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_answers_of_one_process(label, long_job, tmp_path):
    from distributed import Client, Scheduler, SpecCluster

    path, expected = long_job
    local = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with ExitStack() as stack:
        cluster = stack.enter_context(SpecCluster(scheduler={"cls": Scheduler, "options": local}))
        client, address = stack.enter_context(Client(cluster)), cluster.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--nthreads=1"]
        command += ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        (elsewhere := tmp_path / "elsewhere").mkdir()
        workers = [
            subprocess.Popen(
                [*command, "--no-nanny", f"--name={n}"], env=ENVIRONMENT, cwd=elsewhere
            )
            for n in range(2)
        ]
        for worker in workers:
            stack.callback(stack.enter_context(worker).kill)
        client.wait_for_workers(2, timeout=120)

        def is_busy():
            first = (w for w in cluster.scheduler.workers.values() if str(w.name) == "0")
            return len(next(first).processing) > 1

        with ThreadPoolExecutor() as pool:
            killed = pool.submit(lambda: (wait_until(is_busy), workers[0].kill()))
            run = label(path, "-o", "out.jsonl", "--dask", address)
        assert (killed.exception(), run.status, len(client.nthreads())) == (None, 0, 1)
    assert Path("out.jsonl").read_bytes() == expected


def test_a_worker_loads_the_model_once_and_refuses_another(monkeypatch):
    monkeypatch.setattr(loading, "load", load := Mock(wraps=loading.load))
    task = tasks.Task([Item("", {"text": "We left."})], Answers().render, Model.named("small"), 3)
    assert task.run() == pickle.loads(pickle.dumps(task)).run()
    load.assert_called_once()
    with pytest.raises(InputError, match="a worker finds another model"):
        replace(task, model=replace(task.model, fingerprint="other")).run()
    with pytest.raises(InputError, match=r"and this is 0\.1"):
        replace(task, release="0.1").run()
