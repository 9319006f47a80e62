"""Two ways to run a Hugging Face encoder on a `PieceBatch`. Both give (rows, width)."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers import PreTrainedModel
from transformers.models.bert.modeling_bert import BertSelfAttention

from advsrl.text.piece_batch import PieceBatch

_BERT_LAYOUT = ("bert", "roberta", "xlm-roberta", "camembert")


def run_padded(model: PreTrainedModel, batch: PieceBatch[Tensor]) -> Tensor:
    """Any model, through its own `forward`."""
    ids = batch.ids[batch.sources].masked_fill(~batch.mask, model.config.pad_token_id or 0)
    states = model(input_ids=ids, attention_mask=batch.mask.long())[0]
    return states.flatten(0, 1).index_select(0, batch.places)


def can_run_unpadded(model: PreTrainedModel) -> bool:
    return model.config.model_type in _BERT_LAYOUT and not model.config.is_decoder


def run_unpadded(model: Any, batch: PieceBatch[Tensor]) -> Tensor:
    """BERT's layers with the model's own weights. Only attention sees any padding."""
    sources, (sequences, longest) = batch.sources.flatten(), batch.mask.shape
    heads = model.config.num_attention_heads

    def attend(attention: BertSelfAttention, states: Tensor) -> Tensor:
        # Shape of each: (sequences, heads, longest, width of a head)
        query, key, value = (
            linear(states)
            .index_select(0, sources)
            .view(sequences, longest, heads, -1)
            .transpose(1, 2)
            for linear in (attention.query, attention.key, attention.value)
        )
        mixed = _attention(query, key, value, batch.mask[:, None, None])
        return mixed.transpose(1, 2).reshape(-1, states.size(1)).index_select(0, batch.places)

    ids = batch.ids[None]
    positions = batch.places % longest + getattr(model.embeddings, "padding_idx", -1) + 1
    states = model.embeddings(ids, torch.zeros_like(ids), positions[None])[0]
    for layer in model.encoder.layer:
        states = layer.attention.output(attend(layer.attention.self, states), states)
        states = layer.output(layer.intermediate(states), states)
    return states


def _attention(query: Tensor, key: Tensor, value: Tensor, mask: Tensor) -> Tensor:
    if query.is_cuda:
        return functional.scaled_dot_product_attention(query, key, value, mask)
    # On a CPU the fused kernel's gradient takes three times as long in bfloat16.
    scores = (query * query.size(-1) ** -0.5) @ key.transpose(2, 3)
    # A sentence's keys are too few to fill a vector register, so the softmax runs across rows.
    keys_first = scores.masked_fill_(~mask, -torch.inf).flatten(0, 2).t().contiguous()
    return keys_first.softmax(dim=0).t().contiguous().view_as(scores) @ value
