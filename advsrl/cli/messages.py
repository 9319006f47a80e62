"""What the command tells on standard error: messages, and a progress bar."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from advsrl.bulk.progress import Progress
from advsrl.bulk.readable import printable

logger = logging.getLogger(__name__)

_BAR_EVERY, _LINE_EVERY = 0.3, 30
"""In seconds."""


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(f"advsrl: {printable(self.format(record))}", sys.stderr)


@contextmanager
def shown(level: int) -> Iterator[None]:
    """Shows what the package logs, above any progress bar."""
    package, handler = logging.getLogger("advsrl"), _Handler()
    before = package.level
    package.setLevel(level)
    package.addHandler(handler)
    try:
        yield
    finally:
        package.removeHandler(handler)
        package.setLevel(before)


class ProgressBar:
    """Counts the inputs' `size` in bytes, or else sentences. A log gets a line now and then."""

    def __init__(self, size: int | None, hidden: bool) -> None:
        self._size, self._hidden = size, hidden
        self._style = {"total": size, "unit": "B" if size else " sentences", "unit_scale": True}
        self._bar: tqdm | None = None
        self._initial: int | None = None
        self._started = self._shown = time.monotonic()

    def __call__(self, progress: Progress) -> None:
        done, now = progress.mark.bytes if self._size else progress.job.sentences, time.monotonic()
        if self._initial is None:  # what an earlier run did says nothing of this one's rate
            self._initial, self._started = done, now
        if self._hidden or now - self._shown < _BAR_EVERY:
            return
        count = f"{progress.job.sentences:,} sentences" if self._size else ""
        if sys.stderr.isatty():
            if self._bar is None:
                self._bar = tqdm(initial=done, leave=False, miniters=0, **self._style)
            self._bar.set_postfix_str(count, refresh=False)
            self._bar.update(done - self._bar.n)
            self._shown = now
        elif now - self._shown >= _LINE_EVERY:
            numbers = {"elapsed": now - self._started, "initial": self._initial, "postfix": count}
            logger.info("%s", tqdm.format_meter(done, ncols=0, **numbers, **self._style))
            self._shown = now

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
