"""A model folder's weights, which have the names that the torch model gives them."""

import sys
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from advsrl.errors import InputError
from advsrl.folders.folder import WEIGHTS, ModelFolder

INT8, SCALE = "_int8", "_scale"
"""After a matrix's name, these name its integers, and what each row of those is multiplied by."""
DOWN, UP = "_down", "_up"
"""These name the two factors of a matrix's adapter."""


def quantise(matrix: np.ndarray, bits: int = 7) -> tuple[np.ndarray, np.ndarray]:
    """Integers, and a scale for each row.

    A product's weights get 7 bits, since with 8 a CPU without VNNI could overflow in its sums.
    """
    scale = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / np.float32(2 ** (bits - 1) - 1)
    return np.rint(matrix / scale[:, None]).astype(np.int8), scale


class Weights:
    """A folder may hold only the adapters and the heads. The base model then has the rest."""

    def __init__(self, folder: ModelFolder) -> None:
        self._stored = safetensors.numpy.load(folder.read(WEIGHTS))
        self._base_model = folder.manifest["base_model"]
        self._borrowed: dict[str, str] = self._base_model.get("weights", {})
        """The base model's name for each of its weights."""

    def __contains__(self, name: str) -> bool:
        return name in self._stored or name + INT8 in self._stored or name in self._borrowed

    def __getitem__(self, name: str) -> np.ndarray:
        """In float32, with any adapter merged in."""
        weight = self.without_adapter(name)
        return weight + self[name + UP] @ self[name + DOWN] if name + UP in self else weight

    def without_adapter(self, name: str) -> np.ndarray:
        if name in self._borrowed:
            return self._base_file.get_tensor(self._borrowed[name]).astype(np.float32, copy=False)
        if name in self._stored:
            return self._stored[name].astype(np.float32)
        return self._stored[name + INT8] * self._stored[name + SCALE][:, None]

    def quantised(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        if name + INT8 in self._stored:
            return self._stored[name + INT8], self._stored[name + SCALE]
        return quantise(self[name])

    @cached_property
    def _base_file(self) -> Any:
        path = base_model_file(self._base_model["name"], self._base_model["revision"])
        return safetensors.safe_open(path, "numpy")


def base_model_file(name: str, revision: str | None) -> Path:
    """The weights of a model in a folder or on the hub. A download shows a progress bar."""
    if revision is None:
        if not (path := Path(name, "model.safetensors")).is_file():
            raise InputError("the base model's weights are not there", path)
        return path

    import huggingface_hub as hub  # here, since `small` does not wait for it

    if isinstance(
        cached := hub.try_to_load_from_cache(name, "model.safetensors", None, revision), str
    ):
        return Path(cached)
    print(f"Downloading {name} from the Hugging Face hub. This happens once.", file=sys.stderr)
    try:
        return Path(hub.hf_hub_download(name, "model.safetensors", revision=revision))
    except OSError as error:
        raise InputError(
            f"this model needs {name} from the Hugging Face hub, and the download failed "
            f"({str(error).partition('\n')[0]}). Check the network, or copy the hub's cache from a "
            "machine that has the model."
        ) from error
