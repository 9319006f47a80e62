"""The two baselines of Yang et al. 2019, which give each domain parameters of its own."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from advsrl.errors import one_of
from advsrl_plugin.modules.role_tagger import RoleTagger


@RoleTagger.register("per_domain")
class DomainRoleTagger(RoleTagger):
    """One output layer for the source and one for the target (Liu et al. 2015).

    With a `private_encoder`, each also has an encoder of its own beside the shared one, and its
    output layer reads both: the feature augmentation of Kim et al. 2016.

    In training, only the target text goes through the target's layers. Otherwise all sentences go
    through those of `side`. Until the `self_labelling` callback calls `fork`, the target has
    nothing to learn from, and the source's layers serve both.
    """

    forked: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        input_dim: int,
        private_encoder: Seq2SeqEncoder | None = None,
        side: str = "target",
        **kwargs: Any,
    ) -> None:
        private_dim = private_encoder.get_output_dim() if private_encoder else 0
        super().__init__(vocab, input_dim + private_dim, **kwargs)
        self.side = one_of(side, ("source", "target"), "side")
        self.source = _Branch(private_encoder, self.output)
        self.target = copy.deepcopy(self.source)
        del self.output
        self.register_buffer("forked", torch.tensor(0))

    def fork(self) -> None:
        """Starts the target's parameters from the source's."""
        if not self.forked:
            self.target.load_state_dict(self.source.state_dict())
            self.forked.fill_(1)

    def forward(
        self, inputs: Tensor, states: Tensor, mask: Tensor, is_target_text: Sequence[bool]
    ) -> Tensor:
        sides = is_target_text if self.training else [self.side == "target"] * len(mask)
        is_target = (self.forked.new_tensor(sides) * self.forked).bool()
        logits = states.new_zeros(*states.shape[:2], len(self.tags))
        for branch, rows in ((self.source, ~is_target), (self.target, is_target)):
            if rows.any():
                found = branch(inputs[rows], states[rows], mask[rows])
                logits[rows] = found.to(logits.dtype)
        return logits


class _Branch(nn.Module):
    def __init__(self, encoder: Seq2SeqEncoder | None, output: nn.Linear) -> None:
        super().__init__()
        self.encoder, self.output = encoder, output

    def forward(self, inputs: Tensor, shared: Tensor, mask: Tensor) -> Tensor:
        private = [self.encoder(inputs, mask)] if self.encoder else []
        return self.output(torch.cat([shared, *private], dim=-1))
