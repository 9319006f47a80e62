"""One direction of one highway layer."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable
from torch.nn import functional

from advsrl_plugin.modules.highway.cell import Cell, Run
from advsrl_plugin.modules.highway.packing import Packing

_ONEDNN_IS_FASTER = (
    torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
)
"""torch gives float32 products to MKL. On AMD's CPUs, oneDNN has twice its speed with AVX-512, and
is slower without."""


class HighwayLayer(nn.Module):
    """Runs `cell` from left to right over packed rows, in their dtype."""

    def __init__(
        self, cell: Cell, input_size: int, hidden_size: int, dropout: float, transform_bias: float
    ) -> None:
        super().__init__()
        self._cell = cell
        self._hidden_size = hidden_size
        self._dropout = dropout
        biases = torch.tensor(cell.initial_biases(float(transform_bias)))
        self.input_weight = _orthonormal_blocks(
            len(biases) + cell.has_highway, hidden_size, input_size
        )
        self.state_weight = _orthonormal_blocks(len(biases), hidden_size, hidden_size)
        self.bias = nn.Parameter(biases.repeat_interleave(hidden_size))

    def forward(self, rows: Tensor, packing: Packing) -> Tensor:
        if not (self.training and self._dropout):
            return self._run(rows, packing, self.state_weight, keep=None)
        # Dropout's factor stays out of the state: a GRU carries that on, and would compound it.
        share = 1 - self._dropout
        keep = rows.new_empty(packing.step_sizes[0], self._hidden_size).bernoulli_(share)
        return self._run(rows, packing, self.state_weight / share, keep) / share

    def _run(
        self, rows: Tensor, packing: Packing, state_weight: Tensor, keep: Tensor | None
    ) -> Tensor:
        bias = functional.pad(self.bias, (0, self._hidden_size * self._cell.has_highway))
        weights = (w.to(rows.dtype) for w in (self.input_weight, bias, state_weight))
        return _Recurrence.apply(rows, *weights, keep, packing, self._cell)


def _orthonormal_blocks(blocks: int, height: int, width: int) -> nn.Parameter:
    return nn.Parameter(
        torch.cat([nn.init.orthogonal_(torch.empty(height, width)) for _ in range(blocks)])
    )


def _linear(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if rows.dtype == torch.float32 and rows.is_cpu and _ONEDNN_IS_FASTER:
        return functional.linear(rows.to_mkldnn(), weight.contiguous(), bias).to_dense()
    return functional.linear(rows, weight, bias)


class _Recurrence(torch.autograd.Function):
    """The input's projection and each weight's gradient take one product for the whole layer."""

    @staticmethod
    def forward(
        ctx: Any,
        rows: Tensor,
        input_weight: Tensor,
        bias: Tensor,
        state_weight: Tensor,
        keep: Tensor | None,
        packing: Packing,
        cell: Cell,
    ) -> Tensor:
        gates = _linear(rows, input_weight, bias).view(len(rows), -1, state_weight.size(1))
        h, saved = cell.forward(Run(gates, state_weight, keep, packing))
        ctx.save_for_backward(rows, input_weight, state_weight, gates, keep, h, saved)
        ctx.packing, ctx.cell = packing, cell
        return h

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_h: Tensor) -> tuple[Tensor | None, ...]:
        rows, input_weight, state_weight, gates, keep, h, saved = ctx.saved_tensors
        packing = ctx.packing
        d_h = d_h.clone(memory_format=torch.contiguous_format)
        d_gates, d_recurrent = ctx.cell.backward(
            Run(gates, state_weight, keep, packing), h, saved, d_h
        )
        h_before = h.index_select(0, packing.previous)
        d_state_weight = d_recurrent[packing.step_sizes[0] :].t() @ h_before
        d_rows = _linear(d_gates, input_weight.t())
        return d_rows, d_gates.t() @ rows, d_gates.sum(0), d_state_weight, None, None, None
