"""The work of an unfinished job, kept in a hidden folder beside its output."""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from advsrl.bulk.progress import Progress
from advsrl.errors import InputError
from advsrl.formats.json_checks import Json

SAVE_EVERY = 0.5
"""In seconds."""

_RECORD = "progress.json"


def folder_for(output: Path) -> Path:
    # Hidden, so that it is not taken for input if the output lies in an input's folder.
    target = output.resolve()
    return target.with_name(f".{target.name}.unfinished")


class Journal:
    """Text that only grows, and a record of how much of it is whole.

    The record is replaced only after the text that it covers is on disk. So whenever the job is
    stopped, cutting the text to the recorded size gives a state that an unbroken run had too.
    """

    def __init__(self, folder: Path, file: IO[bytes], identity: Json, restart: bool) -> None:
        self.text = Path(file.name)
        self._file, self._record, self._identity = file, folder / _RECORD, identity
        self.start, size = Progress(), 0
        if restart:
            self._record.unlink(missing_ok=True)
        elif recorded := self._recorded():
            self.start, size = recorded
        file.truncate(size)
        self._saved_at = time.monotonic()

    def _recorded(self) -> tuple[Progress, int] | None:
        try:
            record = json.loads(self._record.read_bytes())
            progress, size = Progress.from_json(record["progress"]), record["size"]
            changed = [key for key, value in self._identity.items() if record["job"][key] != value]
            is_whole = size <= self.text.stat().st_size
        except FileNotFoundError, ValueError, KeyError, TypeError:
            is_whole = False
        if not is_whole:
            self._record.unlink(missing_ok=True)
            return None
        if changed:
            raise InputError(
                f"an unfinished job for this output had another {' and '.join(changed)}; "
                "go on with it as it was, or add --restart to discard it",
                self._record.parent,
            )
        return progress, size

    def append(self, text: bytes) -> None:
        self._file.write(text)

    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at >= SAVE_EVERY

    def save(self, progress: Progress | None) -> None:
        """Puts the text on disk. With the `progress` that it covers, a job can go on from here."""
        _sync(self._file)
        if progress is None:
            return
        size = os.fstat(self._file.fileno()).st_size
        record = {"job": self._identity, "progress": progress.to_json(), "size": size}
        with (draft := self._record.with_suffix(".new")).open("wb") as file:
            file.write(json.dumps(record).encode())
            _sync(file)
        draft.replace(self._record)
        self._saved_at = time.monotonic()


@contextmanager
def journal_for(output: Path, identity: Json, restart: bool) -> Iterator[Journal]:
    """The folder is removed when the job ends, unless it stops with work to go on from.

    `identity` holds all that the output depends on, under the names that a message gives them.
    """
    folder = folder_for(output)
    record = folder / _RECORD
    folder.mkdir(exist_ok=True)
    try:
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError("another job is writing this output", output) from None
    try:
        with lock, (folder / "text").open("ab") as file:
            yield Journal(folder, file, identity, restart)
            record.unlink(missing_ok=True)
    except (KeyboardInterrupt, OSError) as error:
        if isinstance(error, OSError) and error.errno and not error.filename:
            error.filename = output
        if record.exists():
            error.add_note("the same command goes on from here")
        raise
    finally:
        if not record.exists():
            shutil.rmtree(folder, ignore_errors=True)


def _sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
