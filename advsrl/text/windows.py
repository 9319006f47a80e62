"""Cutting a long sequence into overlapping windows."""

from collections.abc import Iterator
from typing import NamedTuple


class Window(NamedTuple):
    """It reads `start:end`, and gives the features of `first:last`, which lie inside that."""

    start: int
    first: int
    last: int
    end: int


def windows(length: int, size: int) -> Iterator[Window]:
    """Every position is given once, with a quarter of `size` or more on each side if there is.

    >>> [tuple(window) for window in windows(14, size=8)]
    [(0, 0, 6, 8), (4, 6, 10, 12), (6, 10, 14, 14)]
    """
    first, margin = 0, size // 4
    while first < length:
        start = max(0, min(first - margin, length - size))
        end = min(start + size, length)
        last = end if end == length else end - margin
        yield Window(start, first, last, end)
        first = last
