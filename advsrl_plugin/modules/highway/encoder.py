"""The `highway_rnn` encoder."""

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from advsrl.errors import one_of
from advsrl_plugin.modules.highway.gru import GruCell
from advsrl_plugin.modules.highway.layer import HighwayLayer
from advsrl_plugin.modules.highway.lstm import LstmCell
from advsrl_plugin.modules.highway.packing import Packing
from advsrl_plugin.modules.precision import PRECISIONS, compute_dtype

_CELLS = {"lstm": LstmCell(True), "gru": GruCell(), "plain_lstm": LstmCell(False)}


@Seq2SeqEncoder.register("highway_rnn")
class HighwayRnn(Seq2SeqEncoder):
    """By default the deep LSTM of He et al. 2017: one direction a layer, the first left to right.

    # Parameters

    cell : `lstm`, `gru`, or `plain_lstm`, which has no highway.
    bidirectional : Each layer runs both ways with `hidden_size` units, and concatenates the two.
    recurrent_dropout : One mask for each sequence and layer. It falls on the state, so it reaches
        both the next step and the next layer.
    transform_bias : The transform gate's initial bias. Below zero, a deep stack starts out passing
        more of its input on, and learns sooner.
    precision : `bfloat16`, `float32`, or `auto` for bfloat16 where the hardware makes it fast.
        Weights, input and output keep their own type.
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        recurrent_dropout: float = 0.0,
        cell: str = "lstm",
        bidirectional: bool = False,
        transform_bias: float = 0.0,
        precision: str = "auto",
    ) -> None:
        super().__init__()
        if num_layers < 1:
            raise ConfigurationError(f"num_layers must be at least 1, found {num_layers}")
        self._input_size = input_size
        self._hidden_size = hidden_size
        self._directions = 2 if bidirectional else 1
        self._precision = one_of(precision, PRECISIONS, "precision")
        kind = _CELLS[one_of(cell, _CELLS, "cell")]
        self.layers = nn.ModuleList(
            HighwayLayer(kind, width, hidden_size, recurrent_dropout, transform_bias)
            for width in [input_size] + [self.get_output_dim()] * (num_layers - 1)
            for _ in range(self._directions)
        )

    def get_input_dim(self) -> int:
        return self._input_size

    def get_output_dim(self) -> int:
        return self._hidden_size * self._directions

    def is_bidirectional(self) -> bool:
        # To AllenNLP this means that the output's halves are the two directions.
        return self._directions == 2

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        """From (batch, tokens, input_size) to (batch, tokens, output width), zero where masked."""
        if mask is None:
            mask = inputs.new_ones(inputs.shape[:2], dtype=torch.bool)
        packing = Packing(mask.bool())
        if not packing.step_sizes:
            return inputs.new_zeros(*mask.shape, self.get_output_dim())
        dtype = compute_dtype(self._precision, next(self.parameters()))
        rows = packing.pack(inputs).to(dtype)
        with torch.autocast(inputs.device.type, enabled=False):
            run = self._both_ways if self.is_bidirectional() else self._alternating
            return packing.unpack(run(rows, packing).to(inputs.dtype))

    def _alternating(self, rows: Tensor, packing: Packing) -> Tensor:
        for depth, layer in enumerate(self.layers):
            rows = layer(packing.reverse(rows) if depth else rows, packing)
        return rows if len(self.layers) % 2 else packing.reverse(rows)

    def _both_ways(self, rows: Tensor, packing: Packing) -> Tensor:
        layers = list(self.layers)
        for rightward, leftward in zip(layers[::2], layers[1::2], strict=True):
            reversed_states = leftward(packing.reverse(rows), packing)
            rows = torch.cat([rightward(rows, packing), packing.reverse(reversed_states)], dim=1)
        return rows
