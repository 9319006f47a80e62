"""The `highway_rnn` encoder."""

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from advsrl_plugin.modules.highway.cells import CELLS
from advsrl_plugin.modules.highway.layer import HighwayLayer
from advsrl_plugin.modules.highway.packing import Packing
from advsrl_plugin.modules.precision import check_precision, compute_dtype


@Seq2SeqEncoder.register("highway_rnn")
class HighwayRnn(Seq2SeqEncoder):
    """The deep highway LSTM of He et al. 2017: one direction a layer, the first left to right.

    # Parameters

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
        transform_bias: float = 0.0,
        precision: str = "auto",
    ) -> None:
        super().__init__()
        if cell not in CELLS:
            raise ConfigurationError(f"cell must be one of {list(CELLS)}, found {cell!r}")
        if num_layers < 1:
            raise ConfigurationError(f"num_layers must be at least 1, found {num_layers}")
        self._input_size = input_size
        self._hidden_size = hidden_size
        self._precision = check_precision(precision)
        self.layers = nn.ModuleList(
            HighwayLayer(CELLS[cell], width, hidden_size, recurrent_dropout, transform_bias)
            for width in [input_size] + [hidden_size] * (num_layers - 1)
        )

    def get_input_dim(self) -> int:
        return self._input_size

    def get_output_dim(self) -> int:
        return self._hidden_size

    def is_bidirectional(self) -> bool:
        # To AllenNLP this means that the output's halves are the two directions.
        return False

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        """From (batch, tokens, input_size) to (batch, tokens, hidden_size), zero where masked."""
        if mask is None:
            mask = inputs.new_ones(inputs.shape[:2], dtype=torch.bool)
        packing = Packing(mask.bool())
        if not packing.step_sizes:
            return inputs.new_zeros(*mask.shape, self.get_output_dim())
        dtype = compute_dtype(self._precision, next(self.parameters()))
        rows = packing.pack(inputs).to(dtype)
        with torch.autocast(inputs.device.type, enabled=False):
            for depth, layer in enumerate(self.layers):
                rows = layer(packing.reverse(rows) if depth else rows, packing)
        if len(self.layers) % 2 == 0:
            rows = packing.reverse(rows)
        return packing.unpack(rows.to(inputs.dtype))
