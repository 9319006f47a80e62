"""Opening any model as a torch model: an archive, or a model folder."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from allennlp.models import load_archive
from allennlp.models.archival import Archive
from cached_path import cached_path

from advsrl.errors import InputError
from advsrl.folders.folder import ModelFolder
from advsrl.labelling.labeller import Labeller
from advsrl.loading import is_folder, locate
from advsrl_plugin.archive_checks import checked_config
from advsrl_plugin.export.unfolding import unfold
from advsrl_plugin.network import labeller_of


def download(url: str) -> Path:
    """The archive at `url`. One that was cut short, or is no archive, leaves the cache."""
    try:
        path = cached_path(url)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot download it ({error})", url) from error
    try:
        checked_config(path, url)
    except InputError:
        if not url.startswith("file://"):
            path.unlink()
        raise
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


def load_labeller(model: str | os.PathLike, cuda_device: int, **options: Any) -> Labeller:
    archive = open_model(model, cuda_device)
    return labeller_of(archive.model, archive.validation_dataset_reader, **options)
