"""Sequences without their padding."""

import torch
from torch import Tensor


class Packing:
    """Lays a padded batch out as one row a token: all first tokens, then all second ones, ...

    Longer sequences come first in each step, so those still running are always its first rows.
    """

    def __init__(self, mask: Tensor) -> None:
        self._shape = mask.shape
        lengths, order = mask.sum(dim=1).sort(descending=True, stable=True)
        running = torch.arange(mask.size(1), device=mask.device).unsqueeze(1) < lengths
        step, rank = running.nonzero(as_tuple=True)
        sizes = running.sum(dim=1)
        starts = sizes.cumsum(0) - sizes
        # Where the n-th real token of each sequence stands, which lets a mask have holes.
        places = (~mask).byte().sort(dim=1, stable=True).indices

        self.step_sizes: list[int] = [size for size in sizes.tolist() if size]
        sequence = order[rank]
        self.reversal = starts[lengths[rank] - 1 - step] + rank
        """The order of rows that reverses every sequence. It is its own inverse."""
        self.previous = (starts[step - 1] + rank)[step > 0]
        """For each row after the first step, the row of the token before."""
        self._sources = sequence * mask.size(1) + places[sequence, step]

    def pack(self, padded: Tensor) -> Tensor:
        """From (batch, tokens, width) to (rows, width)."""
        return padded.flatten(0, 1).index_select(0, self._sources)

    def unpack(self, rows: Tensor) -> Tensor:
        """From (rows, width) to (batch, tokens, width), with zeros as padding."""
        padded = rows.new_zeros(self._shape.numel(), rows.size(1))
        return padded.index_copy_(0, self._sources, rows).view(*self._shape, rows.size(1))

    def reverse(self, rows: Tensor) -> Tensor:
        return rows.index_select(0, self.reversal)

    def steps(self, *tensors: Tensor) -> list[tuple[int, tuple[Tensor, ...]]]:
        """For each step, its size and a view of its rows in each of the `tensors`."""
        views = zip(*(rows.split_with_sizes(self.step_sizes) for rows in tensors), strict=True)
        return list(zip(self.step_sizes, views, strict=True))

    def shifted(self, rows: Tensor) -> Tensor:
        """For each row, that of the token before it, or zeros."""
        shifted = torch.zeros_like(rows)
        torch.index_select(rows, 0, self.previous, out=shifted[self.step_sizes[0] :])
        return shifted
