"""Handing items to workers in tasks, and what a worker does with one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock
from typing import Any, Protocol

from advsrl import loading
from advsrl.bulk.items import Item, Render, Result, label
from advsrl.bulk.model import Model, release
from advsrl.errors import InputError
from advsrl.labelling.labeller import Labeller

TASK_SIZE = 50_000
"""In characters: enough to fill batches, and about a second's work for a core."""

_loading = Lock()


class WorkersLost(ChildProcessError):
    """The job cannot go on, through no fault of its input."""


class Workers(Protocol):
    def label(self, items: Iterable[Item], render: Render) -> Iterator[Result]:
        """A result for each item, in order."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Task:
    items: list[Item]
    render: Render
    model: Model
    threads: int
    release: str = field(default_factory=release)

    def run(self) -> list[Result]:
        if self.release != release():
            raise InputError(f"a worker has advsrl {release()}, and this is {self.release}")
        with _loading:
            labeller = _loaded_once(self.model, self.threads)
        return list(label(self.items, labeller, self.render))


@lru_cache(maxsize=1)
def _loaded_once(model: Model, threads: int) -> Labeller:
    if loading.fingerprint(model.name) != model.fingerprint:
        raise InputError("a worker finds another model under this name", model.name)
    return model.load(threads)


def grouped(items: Iterable[Item]) -> Iterator[list[Item]]:
    """The items of each task."""
    group, size = [], 0
    for item in items:
        group.append(item)
        if (size := size + item.size) >= TASK_SIZE:
            yield group
            group, size = [], 0
    if group:
        yield group


def in_order(futures: Iterable[Any], places: Callable[[], int]) -> Iterator[Result]:
    """The results of tasks that are submitted only as `futures` is read.

    `places` says how many tasks can run at once. Twice as many are kept under way, so that no
    worker is idle, and memory stays bounded.
    """
    under_way: deque[Any] = deque()
    for future in futures:
        under_way.append(future)
        while len(under_way) > 2 * places():
            yield from under_way.popleft().result()
    while under_way:
        yield from under_way.popleft().result()
