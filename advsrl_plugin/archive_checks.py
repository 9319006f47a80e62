"""A look inside `model.tar.gz`, before AllenNLP unpacks it."""

import gzip
import json
import tarfile
import zlib
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any

from advsrl.errors import InputError, quote


def checked_config(archive: Path, name: str | None = None) -> dict[str, Any]:
    """The archive's config, if it is whole, and all that it holds stays inside it.

    `name` stands for the archive in messages. An unpacked archive is a folder.
    """
    place = name or archive
    try:
        if archive.is_dir():
            return json.loads((archive / "config.json").read_bytes())
        status = archive.stat()
        version = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return json.loads(_config_in(archive.resolve(), version))
    except InputError as error:
        raise InputError(str(error), place) from None
    except EOFError, zlib.error:
        raise InputError("the archive is cut short or damaged; fetch it again", place) from None
    except (tarfile.TarError, gzip.BadGzipFile, ValueError) as error:
        raise InputError(f"expected a whole model.tar.gz ({error})", place) from None


@lru_cache(maxsize=16)
def _config_in(archive: Path, version: tuple[int, ...]) -> bytes:
    """This reads the whole archive, so it is done once for each `version` of the file."""
    config = None
    with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
        for member in tar:
            path = PureWindowsPath(member.name)  # it takes either slash as a separator
            if path.anchor or ".." in path.parts or not (member.isfile() or member.isdir()):
                raise InputError(f"{quote(member.name)} leads out of the archive")
            if path.parts == ("config.json",) and (file := tar.extractfile(member)):
                config = file.read()
        stream.read()  # gzip's checksum stands at the very end
    if config is None:
        raise InputError("expected a model.tar.gz, but it has no config.json")
    return config
