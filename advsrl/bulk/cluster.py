"""Labelling on a Dask cluster. Dask places the tasks, and runs a lost worker's again."""

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from advsrl.bulk.items import Item, Render, Result
from advsrl.bulk.model import Model
from advsrl.bulk.tasks import Task, WorkersLost, grouped, in_order
from advsrl.errors import InputError

try:
    from distributed import Client, KilledWorker
except ImportError:
    raise InputError("a Dask cluster needs the [dask] extra; install that") from None

logger = logging.getLogger(__name__)


class Cluster:
    """The workers of the scheduler at `address`. They need the model, but not the input files."""

    def __init__(self, model: Model, address: str, threads: int | None = None) -> None:
        self._model, self._address, self._threads = model, address, threads or 1
        try:
            self._client = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler: {error}", address) from None
        if not self._client.nthreads():
            logger.warning("%s has no workers yet; waiting for one", address)

    def label(self, items: Iterable[Item], render: Render) -> Iterator[Result]:
        tasks = (Task(group, render, self._model, self._threads) for group in grouped(items))
        try:
            yield from in_order(map(self._submit, tasks), self._places)
        except (CancelledError, ImportError, KilledWorker, OSError, RuntimeError) as error:
            raise WorkersLost(f"{self._address}: the cluster failed: {error}") from None

    def _submit(self, task: Task) -> Any:
        # Inside a `partial`, the task is not searched for futures.
        return self._client.submit(partial(Task.run, task), pure=False)

    def _places(self) -> int:
        """Asked again and again, since workers come and go."""
        return max(sum(self._client.nthreads().values()), 1)

    def close(self) -> None:
        # Dask logs a traceback if it is closed while it calls for a lost scheduler.
        logging.disable(logging.ERROR)
        try:
            self._client.close()
        finally:
            logging.disable(logging.NOTSET)
