"""From a model's name or path to a `Labeller`."""

from os import PathLike
from typing import Any

from advsrl.labelling.labeller import Labeller


def load(
    model: str | PathLike = "small",
    threads: int | None = None,
    cuda_device: int = -1,
    **options: Any,
) -> Labeller:
    raise NotImplementedError
