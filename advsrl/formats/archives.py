"""A look inside `model.tar.gz`, before AllenNLP unpacks it wherever its paths lead."""

import json
import tarfile
import zlib
from pathlib import Path, PureWindowsPath
from typing import Any

from advsrl.errors import InputError, quote


def checked_config(archive: Path) -> dict[str, Any]:
    """The archive's config, if all that it holds are files and folders that stay inside it."""
    config = None
    try:
        with tarfile.open(archive, "r|gz") as tar:
            for member in tar:
                path = PureWindowsPath(member.name)  # it takes either slash as a separator
                if path.anchor or ".." in path.parts or not (member.isfile() or member.isdir()):
                    raise InputError(f"{quote(member.name)} leads out of the archive", archive)
                if member.name == "config.json" and (file := tar.extractfile(member)):
                    config = json.loads(file.read())
    except tarfile.TarError, EOFError, zlib.error, json.JSONDecodeError:
        config = None
    if config is None:
        raise InputError("expected a model.tar.gz", archive)
    return config
