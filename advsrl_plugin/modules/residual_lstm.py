"""The `residual_lstm` encoder."""

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from advsrl.errors import one_of
from advsrl_plugin.modules.precision import PRECISIONS, autocast


@Seq2SeqEncoder.register("residual_lstm")
class ResidualLstm(Seq2SeqEncoder):
    """Stock bidirectional LSTMs, each of which adds to its input. It exports to ONNX.

    # Parameters

    hidden_size : Of one direction. The input and the output are twice as wide.
    dropout : On what each layer adds.
    precision : `bfloat16`, `float32`, or `auto` for bfloat16 where the hardware makes it fast.
    """

    def __init__(
        self, hidden_size: int, num_layers: int = 1, dropout: float = 0.0, precision: str = "auto"
    ) -> None:
        super().__init__()
        if num_layers < 1:
            raise ConfigurationError(f"num_layers must be at least 1, found {num_layers}")
        self._width = 2 * hidden_size
        self.precision = one_of(precision, PRECISIONS, "precision")
        self.layers = nn.ModuleList(BiLstm(hidden_size) for _ in range(num_layers))
        self.norms = nn.ModuleList(nn.LayerNorm(self._width) for _ in range(num_layers))
        self.dropout = nn.Dropout(dropout)

    def get_input_dim(self) -> int:
        return self._width

    def get_output_dim(self) -> int:
        return self._width

    def is_bidirectional(self) -> bool:
        return False  # to AllenNLP it means that the output's halves are the two directions

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        """Both are (batch, tokens, width). A row's padding comes after its tokens."""
        if mask is None:
            mask = inputs.new_ones(inputs.shape[:2], dtype=torch.bool)
        # Shape: (tokens, batch, width), which the LSTM kernels work in
        states, lengths = inputs.transpose(0, 1), mask.sum(dim=1)
        for layer, norm in zip(self.layers, self.norms, strict=True):
            with autocast(self.precision, inputs):
                added = layer(states, lengths)
            states = norm(states + self.dropout(added))
        return states.transpose(0, 1)


class BiLstm(nn.Module):
    """It turns each row round within its length. A `PackedSequence` would be slow on a CPU."""

    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(2 * hidden_size, hidden_size)
        self.leftward = nn.LSTM(2 * hidden_size, hidden_size)
        for lstm in (self.rightward, self.leftward):
            nn.init.ones_(lstm.get_parameter("bias_hh_l0")[hidden_size : 2 * hidden_size])  # forget

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        length, count = states.shape[:2]
        steps, rows = (torch.arange(n, device=states.device) for n in (length, count))
        reversal = ((lengths - 1 - steps[:, None]) % length * count + rows).flatten()

        def reverse(tensor: Tensor) -> Tensor:
            return tensor.flatten(0, 1).index_select(0, reversal).view(length, count, -1)

        leftward = reverse(self.leftward(reverse(states))[0])
        return torch.cat([self.rightward(states)[0], leftward], dim=2)
