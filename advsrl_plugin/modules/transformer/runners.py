"""Two ways to run a Hugging Face encoder on a `PieceBatch`. Both give (rows, width)."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import PreTrainedModel
from transformers.models.bert.modeling_bert import BertSelfAttention

from advsrl.text.piece_batch import PieceBatch

type Attention = Callable[[Tensor, Tensor, Tensor, Tensor, int], Tensor]
"""From queries, keys and values (sequences, longest, width), the mask and the number of heads."""

_BERT_LAYOUT = ("bert", "roberta", "xlm-roberta", "camembert")


def run(model: PreTrainedModel, batch: PieceBatch[Tensor], attention: Attention) -> Tensor:
    if model.config.model_type in _BERT_LAYOUT and not model.config.is_decoder:
        return _run_unpadded(model, batch, attention)
    return _run_padded(model, batch)


def _run_padded(model: PreTrainedModel, batch: PieceBatch[Tensor]) -> Tensor:
    """Any model, through its own `forward`."""
    ids = batch.ids[batch.sources].masked_fill(~batch.mask, model.config.pad_token_id or 0)
    states = model(input_ids=ids, attention_mask=batch.mask.long())[0]
    return states.flatten(0, 1).index_select(0, batch.places)


def _run_unpadded(model: Any, batch: PieceBatch[Tensor], attention: Attention) -> Tensor:
    """BERT's layers with the model's own weights. Only attention sees any padding."""

    def attend(linears: BertSelfAttention, states: Tensor) -> Tensor:
        query, key, value = (
            linear(states).index_select(0, batch.sources.flatten()).unflatten(0, batch.mask.shape)
            for linear in (linears.query, linears.key, linears.value)
        )
        mixed = attention(query, key, value, batch.mask, model.config.num_attention_heads)
        return mixed.flatten(0, 1).index_select(0, batch.places)

    ids = batch.ids[None]
    positions = batch.positions + getattr(model.embeddings, "padding_idx", -1) + 1
    states = model.embeddings(ids, torch.zeros_like(ids), positions[None])[0]
    for layer in model.encoder.layer:
        states = layer.attention.output(attend(layer.attention.self, states), states)
        states = layer.output(layer.intermediate(states), states)
    return states


def torch_attention(query: Tensor, key: Tensor, value: Tensor, mask: Tensor, heads: int) -> Tensor:
    # Shape of each: (sequences, heads, longest, width of a head)
    query, key, value = (t.unflatten(2, (heads, -1)).transpose(1, 2) for t in (query, key, value))
    if query.is_cuda:
        # Not cuDNN's kernel, which makes a plan for each new shape.
        with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
            mixed = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
    else:  # on a CPU the fused kernel's gradient takes three times as long in bfloat16
        scores = (query * query.size(-1) ** -0.5) @ key.transpose(2, 3)
        scores.masked_fill_(~mask[:, None, None], -torch.inf)
        # A sentence's keys are too few to fill a vector register, so the softmax runs across rows.
        keys_first = scores.flatten(0, 2).t().contiguous()
        mixed = keys_first.softmax(dim=0).t().contiguous().view_as(scores) @ value
    return mixed.transpose(1, 2).flatten(2)
