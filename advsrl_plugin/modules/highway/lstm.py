"""The LSTM cell, with and without a highway."""

import torch
from torch import Tensor

from advsrl_plugin.modules.highway.cell import Cell, Run, through_sigmoid, through_tanh


class LstmCell(Cell):
    """He et al. 2017, section 2.1. The blocks are g, i, f and o, and with a highway t and k:

    c = f * c_before + i * g
    h = keep * (t * o * tanh(c) + (1 - t) * k)
    """

    def __init__(self, has_highway: bool) -> None:
        self.has_highway = has_highway
        self._recurrent = 5 if has_highway else 4

    def initial_biases(self, transform_bias: float) -> list[float]:
        return [0.0, 0.0, 1.0, 0.0, transform_bias][: self._recurrent]

    def forward(self, run: Run) -> tuple[Tensor, Tensor]:
        gates, weight, keep = run.gates, run.weight.t(), run.keep
        h_all, c_all = (gates.new_empty(gates[:, 0].shape) for _ in range(2))
        merged = [gates[:, first : self._recurrent].flatten(1) for first in (0, 1)]
        h_before = c_before = None
        for size, views in run.packing.steps(*merged, c_all, h_all, *gates.unbind(1)):
            recurrent, sigmoids, c, h, g, i, f, o, *highway = views
            if h_before is not None:
                recurrent.addmm_(h_before[:size], weight)
            sigmoids.sigmoid_()
            torch.mul(i, g.tanh_(), out=c)
            if c_before is not None:
                c.addcmul_(f, c_before[:size])
            torch.tanh(c, out=h).mul_(o)
            if highway:
                t, k = highway
                torch.lerp(k, h, t, out=h)
            if keep is not None:
                h.mul_(keep[:size])
            h_before, c_before = h, c
        return h_all, c_all

    def backward(self, run: Run, h: Tensor, saved: Tensor, d_h: Tensor) -> tuple[Tensor, Tensor]:
        d_gates, d_c = self._local_derivatives(run, c=saved)
        d_recurrent = d_gates[:, : self._recurrent].flatten(1)
        views = (d_recurrent, d_gates[:, :3], d_gates[:, 3:], run.gates[:, 2], d_c, d_h)
        later = None
        for size, (recurrent, by_c, by_h, f, dc, dh) in reversed(run.packing.steps(*views)):
            if later:
                later_size, later_recurrent, later_f, later_dc = later
                dh[:later_size].addmm_(later_recurrent, run.weight)
            if run.keep is not None:
                dh.mul_(run.keep[:size])
            dc.mul_(dh)
            if later:
                dc[:later_size].addcmul_(later_f, later_dc)
            by_c.mul_(dc.unsqueeze(1))
            by_h.mul_(dh.unsqueeze(1))
            later = (size, recurrent, f, dc)
        return d_gates.flatten(1), d_recurrent

    def _local_derivatives(self, run: Run, c: Tensor) -> tuple[Tensor, Tensor]:
        """Those of c by g, i and f and of h by the other blocks; and that of h by c."""
        g, i, f, o, *highway = run.gates.unbind(1)
        d_gates = torch.empty_like(run.gates)
        d_g, d_i, d_f, d_o, *d_highway = d_gates.unbind(1)
        tanh_c = torch.tanh(c)
        through_tanh(i, g, grad_input=d_g)
        through_sigmoid(g, i, grad_input=d_i)
        through_sigmoid(run.packing.shifted(c), f, grad_input=d_f)
        through_sigmoid(tanh_c, o, grad_input=d_o)
        d_c = through_tanh(o, tanh_c, grad_input=torch.empty_like(c))
        if highway:
            (t, k), (d_t, d_k) = highway, d_highway
            through_sigmoid(tanh_c.mul_(o).sub_(k), t, grad_input=d_t)
            torch.sub(t.new_ones(()), t, out=d_k)
            d_o.mul_(t)
            d_c.mul_(t)
        return d_gates, d_c
