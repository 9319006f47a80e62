"""A model with its options, in a form that can be sent to a worker."""

import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from advsrl import loading
from advsrl.formats.rolesets import FILE_NAME
from advsrl.labelling.labeller import Labeller


@dataclass(frozen=True)
class Model:
    name: str
    fingerprint: str
    cuda_device: int = -1
    options: dict[str, Any] = field(default_factory=dict, hash=False)

    @classmethod
    def named(cls, name: str, cuda_device: int = -1, **options: Any) -> Model:
        """Paths become absolute, since a worker may run in another folder."""
        path = loading.locate(name)
        name = os.path.abspath(path) if path == Path(name).expanduser() else name
        if rolesets := options.get("rolesets"):
            options["rolesets"] = os.path.abspath(rolesets)
        return cls(name, loading.fingerprint(path), cuda_device, options)

    @property
    def needs_torch(self) -> bool:
        return self.cuda_device >= 0 or not loading.is_folder(loading.locate(self.name))

    def files(self) -> list[Path]:
        """Those that loading it may read."""
        path = loading.locate(self.name)
        return [*(path.rglob("*") if path.is_dir() else [path]), *self.roleset_files()]

    def roleset_files(self) -> list[Path]:
        if not (rolesets := self.options.get("rolesets")):
            return []
        return [Path(rolesets, FILE_NAME) if os.path.isdir(rolesets) else Path(rolesets)]

    def load(self, threads: int | None) -> Labeller:
        return loading.load(self.name, threads, self.cuda_device, **self.options)


@cache
def release() -> str:
    """Of this package. Another may give other answers with the same model."""
    from importlib import metadata  # slow to import, and a small job does without it

    try:
        return metadata.version("advsrl_plugin")
    except metadata.PackageNotFoundError:
        return "(not installed)"
