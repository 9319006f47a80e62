"""How an encoder is told which predicate it is labelling."""

import torch
from allennlp.common import Registrable
from torch import Tensor, nn


class Conditioning(nn.Module, Registrable):
    """The tagger passes `input_dim`, the width of a word's features, to the constructor."""

    default_implementation = "indicator"

    def get_output_dim(self) -> int:
        raise NotImplementedError

    def forward(self, words: Tensor, targets: Tensor) -> Tensor:
        """From `words` (propositions, tokens, width) and the mask of each target's tokens."""
        raise NotImplementedError


@Conditioning.register("indicator")
class IndicatorConditioning(Conditioning):
    """Appends an embedding of "is the predicate" to each word (He et al. 2017)."""

    def __init__(self, input_dim: int, embedding_dim: int = 100) -> None:
        super().__init__()
        self._output_dim = input_dim + embedding_dim
        self.indicator = nn.Embedding(2, embedding_dim)

    def get_output_dim(self) -> int:
        return self._output_dim

    def forward(self, words: Tensor, targets: Tensor) -> Tensor:
        return torch.cat([words, self.indicator(targets.long())], dim=-1)
