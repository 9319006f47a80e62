"""What a recurrent cell provides: its recurrence, and its derivatives written out.

Autograd would record a dozen operations a step, and multiply out a weight gradient in each. Here a
step works in place, on views that are cut once. Going backward, all that does not depend on later
steps is computed for the whole layer at once, and the loop only scales it.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor

from advsrl_plugin.modules.highway.packing import Packing

# gradient * y * (1 - y) and gradient * (1 - y^2), each in one pass, written to `grad_input`.
through_sigmoid = torch.ops.aten.sigmoid_backward.grad_input
through_tanh = torch.ops.aten.tanh_backward.grad_input


class Run(NamedTuple):
    """One layer's pass over a batch."""

    gates: Tensor
    """(rows, blocks, hidden): the input's projections, until `forward` overwrites them."""
    weight: Tensor
    """The state's weights."""
    keep: Tensor | None
    """A dropout mask of zeros and ones for each sequence."""
    packing: Packing


class Cell(ABC):
    """With a highway, the last block is its `k = W x`, which has no bias and ignores the state."""

    has_highway = True

    @abstractmethod
    def initial_biases(self, transform_bias: float) -> list[float]:
        """One for each block but `k`."""

    @abstractmethod
    def forward(self, run: Run) -> tuple[Tensor, Tensor]:
        """The states `h`, and what else `backward` needs."""

    @abstractmethod
    def backward(self, run: Run, h: Tensor, saved: Tensor, d_h: Tensor) -> tuple[Tensor, Tensor]:
        """The gradients of the input's and of the state's projections. `d_h` is overwritten."""
