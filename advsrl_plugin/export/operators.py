"""Stand-ins for torch modules, which become single ONNX operators when they are traced."""

import torch
from torch import Tensor, nn
from torch.onnx import ops

from advsrl_plugin.modules.residual_lstm import BiLstm


class Int8Linear(nn.Module):
    """Each row of the input gets a scale of its own, so no row depends on another.

    Stock dynamic quantisation has one scale for the whole batch.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        # Their values are filled in when a model folder is loaded.
        self.weight_int8 = nn.Buffer(torch.empty(linear.weight.shape[::-1], dtype=torch.int8))
        self.weight_scale = nn.Buffer(torch.empty(linear.out_features))
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.size(-1))
        scale = rows.abs().amax(dim=1).clamp(min=1e-12) / 127
        zeros = torch.full_like(scale, 128, dtype=torch.uint8)
        integers = ops.symbolic(
            "QuantizeLinear", (rows, scale, zeros), {"axis": 0}, dtype=torch.uint8, shape=rows.shape
        )
        one, zero = torch.tensor(1.0), torch.tensor(128, dtype=torch.uint8)
        product = ops.symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (integers, self.weight_int8, one, self.weight_scale, zero),
            dtype=torch.float32,
            shape=(rows.size(0), self.weight_scale.size(0)),
            version=1,
        )
        outputs = (product * scale[:, None]).view(*inputs.shape[:-1], -1)
        return outputs if self.bias is None else outputs + self.bias


class Int8Embedding(nn.Module):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self.weight_int8 = nn.Buffer(torch.empty(embedding.weight.shape, dtype=torch.int8))
        self.weight_scale = nn.Buffer(torch.empty(embedding.num_embeddings))

    def forward(self, ids: Tensor) -> Tensor:
        scales = nn.functional.embedding(ids, self.weight_scale[:, None])
        return nn.functional.embedding(ids, self.weight_int8).float() * scales


def onnx_attention(query: Tensor, key: Tensor, value: Tensor, mask: Tensor, heads: int) -> Tensor:
    # Shape: (sequences, 1, longest, longest)
    bias = torch.where(mask, 0.0, -torch.inf)[:, None, None].expand(-1, 1, mask.size(1), -1)
    return ops.symbolic(
        "Attention",
        (query, key, value, bias),
        {"q_num_heads": heads, "kv_num_heads": heads},
        dtype=query.dtype,
        shape=query.shape,
    )


class OnnxBiLstm(nn.Module):
    def __init__(self, lstm: BiLstm) -> None:
        super().__init__()
        self.rightward, self.leftward = lstm.rightward, lstm.leftward

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        (length, count, width), hidden = states.shape, self.rightward.hidden_size
        biases = torch.cat([self._both("bias_ih_l0"), self._both("bias_hh_l0")], dim=1)
        output = ops.symbolic(
            "LSTM",
            (states, self._both("weight_ih_l0"), self._both("weight_hh_l0"), biases, lengths.int()),
            {"direction": "bidirectional", "hidden_size": hidden},
            dtype=states.dtype,
            shape=(length, 2, count, hidden),
        )
        return output.transpose(1, 2).reshape(length, count, width)

    def _both(self, name: str) -> Tensor:
        """The weights of both directions, with the gates in ONNX's order."""
        both = torch.stack([getattr(lstm, name) for lstm in (self.rightward, self.leftward)])
        # Slices are worked out once, at loading, where a split would run with every batch.
        size = self.rightward.hidden_size
        return torch.cat([both[:, n * size : (n + 1) * size] for n in (0, 3, 1, 2)], dim=1)
