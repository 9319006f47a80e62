"""Keeping a library's routine messages out of a command's output."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def warnings_only(name: str) -> Iterator[None]:
    """Hides what the logger `name` says below a warning, unless the user asked for debugging."""
    logger = logging.getLogger(name)
    before = logger.level
    if logger.getEffectiveLevel() == logging.INFO:
        logger.setLevel(logging.WARNING)
    try:
        yield
    finally:
        logger.setLevel(before)
