"""Labelling on the cores of this machine."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from threading import Thread

from advsrl.bulk.items import Item, Render, Result, label
from advsrl.bulk.model import Model
from advsrl.bulk.tasks import Task, WorkersLost, grouped, in_order

_CORES_FOR_ONE_PROCESS = 4
"""A process cannot keep more busy, since its threads take turns at all but the network."""
_SMALL_JOB = 10
"""Fewer tasks are done before worker processes would have paid for their start."""


class Machine:
    """Labels in this process, or a large job in several `processes` with `threads` each.

    By default they use all cores between them.
    """

    def __init__(
        self, model: Model, processes: int | None = None, threads: int | None = None
    ) -> None:
        cores = os.process_cpu_count() or 1
        self._small_job = 0 if processes else _SMALL_JOB
        if processes is None:  # torch uses all cores, or the GPU, by itself
            one_will_do = cores <= _CORES_FOR_ONE_PROCESS or threads or model.needs_torch
            processes = 1 if one_will_do else cores
        self._processes, self._threads = processes, threads or max(cores // processes, 1)
        self._model = model
        alone = self._threads if processes == 1 else min(cores, _CORES_FOR_ONE_PROCESS)
        self._labeller = model.load(alone)
        self._pool: ProcessPoolExecutor | None = None

    def label(self, items: Iterable[Item], render: Render) -> Iterator[Result]:
        if self._processes == 1:
            yield from label(items, self._labeller, render)
            return
        groups = grouped(items)
        first = list(islice(groups, self._small_job))
        if len(first) < self._small_job:
            yield from label(chain.from_iterable(first), self._labeller, render)
            return
        tasks = (Task(group, render, self._model, self._threads) for group in chain(first, groups))
        try:
            yield from in_order(map(self._submit, tasks), lambda: self._processes)
        except BrokenExecutor:
            raise WorkersLost("a worker process was killed; was memory short?") from None

    def _submit(self, task: Task) -> Future[list[Result]]:
        if self._pool is None:
            # A fork would copy ONNX Runtime's locks without its threads.
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._processes, context, _end_with_the_job)
        with _holding_back_ctrl_c():  # a worker that starts now never gets one
            return self._pool.submit(Task.run, task)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.terminate_workers()


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    with ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _end_with_the_job() -> None:
    """A job that is killed cannot stop its workers, so each watches it."""

    def watch() -> None:
        if job := multiprocessing.parent_process():
            job.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()
