"""From a model's name or path to a `Labeller`."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

from advsrl.errors import InputError
from advsrl.folders.folder import MANIFEST, ModelFolder
from advsrl.labelling.interpreter import Interpreter
from advsrl.labelling.labeller import Labeller

SHIPPED = Path(__file__).parent / "models"

_HUB_NAME = re.compile(r"hf://(?P<repository>[^/]+/[^/@]+)(@(?P<revision>[^/]+))?/?(?P<path>.*)")


def load(
    model: str | os.PathLike = "small",
    threads: int | None = None,
    cuda_device: int = -1,
    **options: Any,
) -> Labeller:
    """A `Labeller` with these `options`.

    `model` is a shipped model's name, a model folder, an archive, or an `hf://` name of either. An
    archive, and any model on a GPU, runs through torch, which the `train` extra installs.
    A model folder runs on `threads` cores, by default all.
    """
    if threads is not None and threads < 1:
        raise InputError(f"threads must be at least 1, found {threads}")
    path = locate(model)
    if cuda_device >= 0 or not is_folder(path):
        return _plugin().network.load_labeller(path, cuda_device, **options)

    from advsrl.folders.onnx_network import OnnxNetwork  # so that `import advsrl` is quick

    folder = ModelFolder(path)
    network = OnnxNetwork(folder, threads or os.process_cpu_count() or 1)
    language = folder.manifest["language"]
    return Labeller(network, Interpreter(folder.tables()), folder.decoding(), language, **options)


def locate(model: str | os.PathLike) -> Path:
    """The model's file or folder on this machine, after any download."""
    shipped = sorted(folder.name for folder in SHIPPED.iterdir() if is_folder(folder))
    if model in shipped:
        return SHIPPED / model
    if match := _HUB_NAME.fullmatch(name := os.fspath(model)):
        return _from_the_hub(name, **match.groupdict())
    if "://" in name:
        return _plugin().archives.download(name)
    path = Path(name).expanduser()
    if not path.exists():
        raise InputError(
            f"no such file or folder; the shipped models are {', '.join(shipped)}", name
        )
    if path.is_dir() and not is_folder(path) and not (path / "config.json").exists():
        raise InputError(f"expected a model folder, but there is no {MANIFEST}", name)
    return path


def is_folder(path: Path) -> bool:
    """Whether it is a model folder, and so no archive."""
    return (path / MANIFEST).is_file()


def fingerprint(model: str | os.PathLike) -> str:
    """The same for a copy of the model, and another one for any other model."""
    path, digest = locate(model), hashlib.sha256()
    names = [MANIFEST] if is_folder(path) else ["config.json", "best.th", "weights.th"]
    for file in [path] if path.is_file() else filter(Path.is_file, map(path.joinpath, names)):
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


def _from_the_hub(name: str, repository: str, revision: str | None, path: str) -> Path:
    from huggingface_hub import snapshot_download

    patterns = [path, f"{path}/*"] if path else None
    try:
        found = Path(
            snapshot_download(repository, revision=revision, allow_patterns=patterns), path
        )
    except OSError as error:
        raise InputError(f"cannot download it: {str(error).partition('\n')[0]}", name) from error
    return locate(found / "model.tar.gz" if (found / "model.tar.gz").exists() else found)


def _plugin() -> Any:
    try:
        import advsrl_plugin
    except ModuleNotFoundError as error:
        raise InputError(f"an archive, or a GPU, needs torch and AllenNLP. {error}") from error
    return advsrl_plugin
