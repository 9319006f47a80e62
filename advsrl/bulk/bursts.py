"""Cutting a stream where its answers should not wait for what comes next."""

import time
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from queue import Empty, Queue
from threading import Thread
from typing import Any

_PAUSE = 0.05
"""After how many seconds without input the items so far are answered."""
_PATIENCE = 1.0
"""The same for all waits together, since input may trickle in without a pause."""
_READ_AHEAD = 64
_END = object()


def first_and_rest[T](items: Iterator[T]) -> Iterator[Iterable[T]]:
    """The first item comes alone, so that its answer does not wait for a whole batch."""
    yield islice(items, 1)
    yield items


def between_pauses[T](items: Iterator[T]) -> Iterator[Iterable[T]]:
    """Runs of items that arrive close together. Use each up before asking for the next."""
    queue: Queue[Any] = Queue(_READ_AHEAD)
    ended = False

    def read() -> None:
        try:
            for item in chain(items, [_END]):
                queue.put(item)
        except Exception as error:
            queue.put(error)

    def burst() -> Iterator[T]:
        nonlocal ended
        try:
            item, waited = queue.get(), 0.0
            while item is not _END:
                if isinstance(item, Exception):
                    raise item
                yield item
                if waited > _PATIENCE:
                    return
                start = time.monotonic()
                item = queue.get(timeout=_PAUSE)
                waited += time.monotonic() - start
            ended = True
        except Empty:
            return

    Thread(target=read, daemon=True).start()
    yield from first_and_rest(burst())
    while not ended:
        yield burst()
