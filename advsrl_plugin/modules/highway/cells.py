"""The recurrences of highway cells, with their derivatives written out.

Autograd would record a dozen operations a step, and multiply out a weight gradient in each. Here a
step works in place, on views that are cut once. Going backward, all that does not depend on later
steps is computed for the whole layer at once, and the loop only scales it.
"""

from abc import ABC, abstractmethod

import torch
from torch import Tensor

from advsrl_plugin.modules.highway.packing import Packing

# gradient * y * (1 - y) and gradient * (1 - y^2), each in one pass, written to `grad_input`.
_through_sigmoid = torch.ops.aten.sigmoid_backward.grad_input
_through_tanh = torch.ops.aten.tanh_backward.grad_input


class Cell(ABC):
    """A cell's `gates` are `(rows, blocks, hidden)`, and arrive holding the input's projections.

    The last block is the highway's `k = W x`, which has no bias and does not see the state. The
    one before it is the transform gate `t`. `keep` has a dropout mask for each sequence.
    """

    initial_biases: tuple[float, ...]
    """One for each block but the last."""

    @abstractmethod
    def forward(
        self, gates: Tensor, weight: Tensor, keep: Tensor | None, packing: Packing
    ) -> tuple[Tensor, ...]:
        """The states `h`, then whatever else `backward` needs. `gates` is overwritten."""

    @abstractmethod
    def backward(
        self,
        d_h: Tensor,
        gates: Tensor,
        weight: Tensor,
        keep: Tensor | None,
        packing: Packing,
        *states: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """The gradients of the input's and of the state's projections. `d_h` is overwritten."""


class LstmCell(Cell):
    """He et al. 2017, equations 1 to 14:

    c = f * c_before + i * g
    h = keep * (t * o * tanh(c) + (1 - t) * k)
    """

    initial_biases = (0.0, 0.0, 1.0, 0.0, 0.0)  # g, i, f, o, t

    def forward(
        self, gates: Tensor, weight: Tensor, keep: Tensor | None, packing: Packing
    ) -> tuple[Tensor, ...]:
        h_all, c_all = (gates.new_empty(gates[:, 0].shape) for _ in range(2))
        views = (gates[:, :5].flatten(1), gates[:, 1:5].flatten(1), *gates.unbind(1), c_all, h_all)
        weight = weight.t()
        h_before = c_before = None
        for size, (recurrent, sigmoids, g, i, f, o, t, k, c, h) in _steps(packing, views):
            if h_before is not None:
                recurrent.addmm_(h_before[:size], weight)
            sigmoids.sigmoid_()
            torch.mul(i, g.tanh_(), out=c)
            if c_before is not None:
                c.addcmul_(f, c_before[:size])
            torch.lerp(k, torch.tanh(c).mul_(o), t, out=h)
            if keep is not None:
                h.mul_(keep[:size])
            h_before, c_before = h, c
        return h_all, c_all

    def backward(
        self,
        d_h: Tensor,
        gates: Tensor,
        weight: Tensor,
        keep: Tensor | None,
        packing: Packing,
        *states: Tensor,
    ) -> tuple[Tensor, Tensor]:
        g, i, f, o, t, k = gates.unbind(1)
        c = states[1]
        tanh_c = torch.tanh(c)
        # First the derivatives of c by g, i and f, and of h by o, t, k and c.
        d_gates = torch.empty_like(gates)
        d_g, d_i, d_f, d_o, d_t, d_k = d_gates.unbind(1)
        _through_tanh(i, g, grad_input=d_g)
        _through_sigmoid(g, i, grad_input=d_i)
        _through_sigmoid(packing.shifted(c), f, grad_input=d_f)
        _through_sigmoid(t * tanh_c, o, grad_input=d_o)
        _through_sigmoid((o * tanh_c).sub_(k), t, grad_input=d_t)
        torch.sub(t.new_ones(()), t, out=d_k)
        d_c = _through_tanh(t * o, tanh_c, grad_input=tanh_c)

        d_recurrent = d_gates[:, :5].flatten(1)
        views = (d_recurrent, d_gates[:, :3], d_gates[:, 3:], f, d_c, d_h)
        later = None
        for size, (recurrent, by_c, by_h, forget, dc, dh) in reversed(_steps(packing, views)):
            if later:
                dh[: later[0]].addmm_(later[1], weight)
            if keep is not None:
                dh.mul_(keep[:size])
            dc.mul_(dh)
            if later:
                dc[: later[0]].addcmul_(later[2], later[3])
            by_c.mul_(dc.unsqueeze(1))
            by_h.mul_(dh.unsqueeze(1))
            later = (size, recurrent, forget, dc)
        return d_gates.flatten(1), d_recurrent


def _steps(packing: Packing, views: tuple[Tensor, ...]) -> list[tuple[int, tuple[Tensor, ...]]]:
    """For each step, its size and its rows of every view."""
    return list(zip(packing.step_sizes, zip(*map(packing.steps, views), strict=True), strict=True))


CELLS: dict[str, Cell] = {"lstm": LstmCell()}
