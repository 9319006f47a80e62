"""As many batches on each distributed worker as on the others.

When one worker runs out of batches, AllenNLP drops what the others have left, in validation too.
Each worker also sets its learning rate by its own number of batches.
"""

import multiprocessing

import torch.distributed as dist
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed


def is_distributed_worker() -> bool:
    """False in a loader's own processes, which inherit the group but cannot talk to it."""
    return is_distributed() and not multiprocessing.current_process().daemon


def agreed_count(batches: list[list[int]]) -> int:
    """The most batches that any worker has, if all have sentences enough. All must call this."""
    sizes: list = [None] * dist.get_world_size()
    dist.all_gather_object(sizes, (len(batches), sum(map(len, batches))))
    wanted, possible = zip(*sizes, strict=True)
    if not min(possible):
        raise ConfigurationError(f"There are too few sentences for {len(sizes)} workers to share.")
    return min(max(wanted), *possible)


def recut(batches: list[list[int]], count: int) -> list[list[int]]:
    """The same members in `count` batches: the largest are halved, or the smallest are joined.

    >>> recut([[0, 1, 2, 3], [4]], 3)
    [[0, 1], [2, 3], [4]]
    """
    batches = list(batches)
    while len(batches) < count:
        n, batch = max(enumerate(batches), key=lambda item: len(item[1]))
        batches[n : n + 1] = batch[: len(batch) // 2], batch[len(batch) // 2 :]
    while len(batches) > count:
        n = min(range(len(batches) - 1), key=lambda n: len(batches[n]) + len(batches[n + 1]))
        batches[n : n + 2] = [batches[n] + batches[n + 1]]
    return batches
