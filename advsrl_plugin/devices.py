"""Choosing between the CPU and a GPU."""

import logging
from functools import cache
from typing import Any

import torch

logger = logging.getLogger(__name__)


@cache
def working_device() -> int:
    """GPU 0 if this torch can run on it, and otherwise -1 for the CPU."""
    if not torch.cuda.device_count():
        return -1
    try:
        ones = torch.ones(2, 2, device="cuda:0")
        (ones @ ones).sum().item()
    except (RuntimeError, AssertionError) as error:
        logger.warning("This torch cannot run on GPU 0, so the CPU is used: %s", error)
        return -1
    return 0


def choose_device(trainer: dict[str, Any]) -> None:
    """Gives a trainer's config a device that works, unless it names one, and says which."""
    if trainer.get("cuda_device") is None:
        trainer["cuda_device"] = working_device()
    logger.info("Training on %s", describe(trainer["cuda_device"]))


def describe(device: int) -> str:
    return "the CPU" if device < 0 else f"GPU {device} ({torch.cuda.get_device_name(device)})"
