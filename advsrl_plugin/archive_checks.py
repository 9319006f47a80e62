"""A look inside `model.tar.gz`, before AllenNLP unpacks it."""

import gzip
import json
import tarfile
import zlib
from pathlib import Path, PureWindowsPath
from typing import Any

from advsrl.errors import InputError, quote


def checked_config(archive: Path, name: str | None = None) -> dict[str, Any]:
    """The archive's config, if it is whole, and all that it holds stays inside it.

    `name` stands for the archive in messages. An unpacked archive is a folder.
    """
    config, place = None, name or archive
    try:
        if archive.is_dir():
            return json.loads((archive / "config.json").read_bytes())
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            for member in tar:
                path = PureWindowsPath(member.name)  # it takes either slash as a separator
                if path.anchor or ".." in path.parts or not (member.isfile() or member.isdir()):
                    raise InputError(f"{quote(member.name)} leads out of the archive", place)
                if path.parts == ("config.json",) and (file := tar.extractfile(member)):
                    config = json.loads(file.read())
            stream.read()  # gzip's checksum stands at the very end
    except EOFError, zlib.error:
        raise InputError("the archive is cut short or damaged; fetch it again", place) from None
    except (tarfile.TarError, gzip.BadGzipFile, json.JSONDecodeError) as error:
        raise InputError(f"expected a whole model.tar.gz ({error})", place) from None
    if config is None:
        raise InputError("expected a model.tar.gz, but it has no config.json", place)
    return config
