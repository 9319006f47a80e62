"""Downloads, which stay in the cache only if they can be used."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cached_path import cached_path

from advsrl.errors import InputError


@contextmanager
def downloaded(url: str, advice: str = "") -> Iterator[Path]:
    """The file at `url`. If the block raises `InputError`, the next try fetches it again.

    `advice` ends the error for a download that fails.
    """
    try:
        path = cached_path(url)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot download it ({error}){advice}", url) from error
    try:
        yield path
    except InputError:
        if not url.startswith("file://"):  # that is the user's file, and no copy
            path.unlink()
        raise
