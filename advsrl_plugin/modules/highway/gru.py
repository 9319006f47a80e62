"""The highway GRU cell."""

import torch
from torch import Tensor

from advsrl_plugin.modules.highway.cell import Cell, Run, through_sigmoid, through_tanh


class GruCell(Cell):
    """A GRU under the same highway as the LSTM's. With `q = U h_before`:

    n = tanh(W x + b + r * q)
    h = keep * (t * ((1 - z) * n + z * h_before) + (1 - t) * k)

    The input's blocks are r, z, t, n and k, and the state's are q, r, z and t.
    """

    def initial_biases(self, transform_bias: float) -> list[float]:
        return [0.0, 0.0, transform_bias, 0.0]

    def forward(self, run: Run) -> tuple[Tensor, Tensor]:
        gates, weight, keep = run.gates, run.weight.t(), run.keep
        hidden = gates.size(2)
        h_all, q_all = (gates.new_empty(len(gates), hidden) for _ in range(2))
        h_before = gates.new_zeros(run.packing.step_sizes[0], hidden)
        views = (gates[:, :3].flatten(1), *gates.unbind(1), q_all, h_all)
        for size, (sigmoids, r, z, t, n, k, q, h) in run.packing.steps(*views):
            h_before = h_before[:size]
            own_q, others = torch.mm(h_before, weight).split_with_sizes([hidden, 3 * hidden], 1)
            sigmoids.add_(others).sigmoid_()
            n.addcmul_(r, q.copy_(own_q)).tanh_()
            torch.lerp(k, torch.lerp(n, h_before, z), t, out=h)
            if keep is not None:
                h.mul_(keep[:size])
            h_before = h
        return h_all, q_all

    def backward(self, run: Run, h: Tensor, saved: Tensor, d_h: Tensor) -> tuple[Tensor, Tensor]:
        r, z, t, n, k = run.gates.unbind(1)
        # The derivatives of h: by h_before directly, by q, and by the input's five blocks.
        local = run.gates.new_empty(len(h), 7, h.size(1))
        d_before, d_q, d_r, d_z, d_t, d_n, d_k = local.unbind(1)
        h_before = run.packing.shifted(h)
        torch.mul(t, z, out=d_before)
        through_tanh(t - d_before, n, grad_input=d_n)
        torch.mul(d_n, r, out=d_q)
        through_sigmoid(d_n * saved, r, grad_input=d_r)
        through_sigmoid(torch.lerp(n, h_before, z).sub_(k), t, grad_input=d_t)
        through_sigmoid(h_before.sub_(n).mul_(t), z, grad_input=d_z)
        torch.sub(t.new_ones(()), t, out=d_k)

        d_recurrent = local[:, 1:5].flatten(1)
        later = None
        steps = run.packing.steps(local, d_before, d_recurrent, d_h)
        for size, (derivatives, direct, recurrent, dh) in reversed(steps):
            if later:
                later_size, later_direct, later_recurrent = later
                dh[:later_size].add_(later_direct).addmm_(later_recurrent, run.weight)
            if run.keep is not None:
                dh.mul_(run.keep[:size])
            derivatives.mul_(dh.unsqueeze(1))
            later = (size, direct, recurrent)
        return local[:, 2:].flatten(1), d_recurrent
