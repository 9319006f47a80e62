"""Which code made a run."""

import hashlib
import platform
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module, metadata
from pathlib import Path

from advsrl.formats.json_checks import Json

UNRECORDED: Json = {"hash": None, "versions": {}}
"""The code of a run from before runs recorded theirs."""

_OUR_MODULES = ("advsrl", "advsrl_bridge", "advsrl_plugin")
_DISTRIBUTIONS = (
    *("advsrl_plugin", "allennlp", "torch", "transformers", "tokenizers", "peft"),
    *("spacy", "onnxruntime", "numpy", "scipy", "scikit-learn"),
)


def current_code(packages: Sequence[str] = ()) -> Json:
    """A hash of our source files and those of the user's `packages`, and the libraries' versions.

    The hash is the same wherever the files lie, and whichever line ends they have.
    """
    digest = hashlib.sha256()
    for module in sorted({*_OUR_MODULES, *packages}):
        for name, file in _source_files(module):
            digest.update(repr((name, file.read_bytes().replace(b"\r\n", b"\n"))).encode())
    versions = {"python": platform.python_version()}
    for distribution in _DISTRIBUTIONS:
        with suppress(metadata.PackageNotFoundError):
            versions[distribution] = metadata.version(distribution)
    return {"hash": digest.hexdigest()[:16], "versions": versions}


def _source_files(name: str) -> Iterator[tuple[str, Path]]:
    module = import_module(name)
    if not hasattr(module, "__path__"):
        yield name, Path(str(module.__file__))
    for folder in map(Path, getattr(module, "__path__", ())):
        for file in sorted(folder.rglob("[!.]*.py")):
            yield f"{name}/{file.relative_to(folder).as_posix()}", file


def difference(old: Json, new: Json) -> str:
    if old == UNRECORDED:
        return "they did not record theirs"
    before, now = ({"the hash": code["hash"], **code["versions"]} for code in (old, new))
    changed = (name for name in before | now if before.get(name) != now.get(name))
    return ", ".join(
        f"{name} was {before.get(name, 'absent')} and is {now.get(name, 'absent')}"
        for name in changed
    )
