"""Two ways to run a Hugging Face encoder over sequences that are laid end to end.

Both take `ids` (pieces,) and a `mask` (sequences, longest) with as many true values, and give
(pieces, width).
"""

import torch
from torch import Tensor
from torch.nn import functional
from transformers import BertModel, PreTrainedModel
from transformers.models.bert.modeling_bert import BertSelfAttention

_BERT_LAYOUT = ("bert", "roberta", "xlm-roberta", "camembert")


def run_padded(model: PreTrainedModel, ids: Tensor, mask: Tensor) -> Tensor:
    """Any model, through its own `forward`."""
    padded = torch.full_like(mask, model.config.pad_token_id or 0, dtype=ids.dtype)
    states = model(input_ids=padded.masked_scatter(mask, ids), attention_mask=mask.long())[0]
    return states[mask]


def can_run_unpadded(model: PreTrainedModel) -> bool:
    config = model.config
    return config.model_type in _BERT_LAYOUT and not config.is_decoder


def run_unpadded(model: BertModel, ids: Tensor, mask: Tensor) -> Tensor:
    """BERT's layers with the model's own weights. Only attention sees any padding."""
    places = mask.flatten().nonzero().squeeze(1)
    # Padding repeats a real row, which attention then masks.
    sources = (mask.flatten().cumsum(0) - 1).clamp(min=0)
    heads = (*mask.shape, model.config.num_attention_heads, -1)

    def attend(attention: BertSelfAttention, states: Tensor) -> Tensor:
        # Shape of each: (sequences, heads, longest, width of a head)
        query, key, value = (
            linear(states).index_select(0, sources).view(heads).transpose(1, 2)
            for linear in (attention.query, attention.key, attention.value)
        )
        mixed = _attention(query, key, value, mask[:, None, None])
        return mixed.transpose(1, 2).reshape(mask.numel(), -1).index_select(0, places)

    positions = places % mask.size(1) + getattr(model.embeddings, "padding_idx", -1) + 1
    states = model.embeddings(ids[None], torch.zeros_like(ids[None]), positions[None])[0]
    for layer in model.encoder.layer:
        states = layer.attention.output(attend(layer.attention.self, states), states)
        states = layer.output(layer.intermediate(states), states)
    return states


def _attention(query: Tensor, key: Tensor, value: Tensor, mask: Tensor) -> Tensor:
    if query.is_cuda:
        return functional.scaled_dot_product_attention(query, key, value, mask)
    # On a CPU the fused kernel's gradient takes four times as long in bfloat16.
    scores = (query * query.size(-1) ** -0.5) @ key.transpose(2, 3)
    # A sentence's keys are too few to fill a vector register, so the softmax runs across rows.
    keys_first = scores.masked_fill_(~mask, -torch.inf).flatten(0, 2).t().contiguous()
    return keys_first.softmax(dim=0).t().contiguous().view_as(scores) @ value
