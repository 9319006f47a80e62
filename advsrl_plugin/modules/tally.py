"""Counts over batches and over distributed workers."""

from collections import Counter
from typing import Any

import torch.distributed as dist
from allennlp.common.util import is_distributed


def read_tally(tally: Counter[Any], reset: bool) -> Counter[Any]:
    """What `tally` holds. With `reset` it is emptied, and the result covers all workers.

    The trainer resets on every worker at once, which makes that the safe time to gather.
    """
    parts: list[Any] = [tally]
    if reset and is_distributed():
        parts *= dist.get_world_size()
        dist.all_gather_object(parts, tally)
    total: Counter[Any] = Counter()
    for part in parts:
        total.update(part)
    if reset:
        tally.clear()
    return total


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
