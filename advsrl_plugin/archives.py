"""Opening any model as a torch model: an archive, or a model folder."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from allennlp.models import load_archive
from allennlp.models.archival import Archive

from advsrl.folders.folder import TRAINING, ModelFolder
from advsrl.loading import is_folder, locate
from advsrl_plugin.archive_checks import checked_config
from advsrl_plugin.downloads import downloaded
from advsrl_plugin.unfolding import unfold


def download(url: str) -> Path:
    """The archive at `url`. One that was cut short, or is no archive, leaves the cache."""
    with downloaded(url) as path:
        checked_config(path, url)
    return path


@contextmanager
def as_archive(model: str | os.PathLike) -> Iterator[Path]:
    """What AllenNLP's `load_archive` takes, for any model that `advsrl.load` takes."""
    path = locate(model)
    if is_folder(path):
        with tempfile.TemporaryDirectory() as scratch:
            unfold(ModelFolder(path), Path(scratch))
            yield Path(scratch)
    else:
        checked_config(path)
        yield path


def open_model(model: str | os.PathLike, cuda_device: int = -1) -> Archive:
    with as_archive(model) as path:
        archive = load_archive(path, cuda_device)
    archive.model.eval()
    return archive


def config_of(model: str | os.PathLike) -> dict[str, Any]:
    path = locate(model)
    if is_folder(path):
        return json.loads(ModelFolder(path).read(TRAINING))["config"]
    return checked_config(path)
