"""Cutting work into batches of bounded size."""

from collections.abc import Iterable, Iterator, Sequence


def within_budget(
    order: Iterable[int], lengths: Sequence[int], budget: float, copies: Sequence[int] = ()
) -> Iterator[list[int]]:
    """Cuts `order` into runs of one member, or of at most `budget` tokens, and twice that padded.

    A member is one row, or as many as `copies` says.
    """
    batch: list[int] = []
    tokens = rows = longest = 0
    for index in order:
        length, count = lengths[index], copies[index] if copies else 1
        padded = (rows + count) * max(longest, length)
        if batch and (tokens + count * length > budget or padded > 2 * budget):
            yield batch
            batch, tokens, rows, longest = [], 0, 0, 0
        batch.append(index)
        tokens, rows, longest = tokens + count * length, rows + count, max(longest, length)
    if batch:
        yield batch
