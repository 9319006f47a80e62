"""How an encoder is told which predicate it is labelling."""

import torch
from allennlp.common import Registrable
from torch import Tensor, nn

from advsrl_plugin.modules.proposition_tensors import PropositionTensors


class Conditioning(nn.Module, Registrable):
    """The tagger passes `input_dim`, the width of a word's features, to the constructor."""

    default_implementation = "indicator"

    def get_output_dim(self) -> int:
        raise NotImplementedError

    def forward(self, words: Tensor, targets: Tensor) -> Tensor:
        """From `words` (propositions, tokens, width) and the mask of each target's tokens."""
        raise NotImplementedError

    def of_sentences(self, words: Tensor, rows: PropositionTensors) -> Tensor:
        """The same from `words` (sentences, tokens, width), for work that predicates can share."""
        return self(rows.copies(words), rows.targets)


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


@Conditioning.register("distance")
class DistanceConditioning(Conditioning):
    """Appends an embedding of each word's signed distance to the target, and the target's words.

    The distance is 0 on all of the target, and `max_distance` stands for all that are greater.
    """

    def __init__(
        self, input_dim: int, embedding_dim: int = 50, target_dim: int = 50, max_distance: int = 20
    ) -> None:
        super().__init__()
        self._output_dim = input_dim + embedding_dim + target_dim
        self._max_distance = max_distance
        self.distance = nn.Embedding(2 * max_distance + 1, embedding_dim)
        self.target = nn.Linear(input_dim, target_dim)

    def get_output_dim(self) -> int:
        return self._output_dim

    def forward(self, words: Tensor, targets: Tensor) -> Tensor:
        target = self.target(_mean(words, targets)).expand(-1, words.size(1), -1)
        distances = self.distance(_distance_ids(targets, self._max_distance))
        return torch.cat([words, distances, target], dim=-1)


@Conditioning.register("modulation")
class ModulationConditioning(Conditioning):
    """The target scales and shifts a projection of each word, and the distance to it is added.

    For words that already have their context. The product lets even the encoder's first layer
    score how a word and the target go together.
    """

    def __init__(self, input_dim: int, output_dim: int, max_distance: int = 20) -> None:
        super().__init__()
        self._max_distance = max_distance
        self.word = nn.Linear(input_dim, output_dim)
        self.target = nn.Linear(input_dim, 2 * output_dim)
        self.distance = nn.Embedding(2 * max_distance + 1, output_dim)
        nn.init.normal_(self.distance.weight, std=0.2)
        # The side of the target is the first thing to know, so its distances start out alike.
        sides = torch.arange(-max_distance, max_distance + 1).sign() + 1
        self.distance.weight.data += 0.5 * torch.randn(3, output_dim)[sides]
        self.norm = nn.LayerNorm(output_dim)

    def get_output_dim(self) -> int:
        return self.word.out_features

    def forward(self, words: Tensor, targets: Tensor) -> Tensor:
        return self._modulate(self.word(words), _mean(words, targets), targets)

    def of_sentences(self, words: Tensor, rows: PropositionTensors) -> Tensor:
        return self._modulate(rows.copies(self.word(words)), rows.target_means(words), rows.targets)

    def _modulate(self, projected: Tensor, target: Tensor, targets: Tensor) -> Tensor:
        scale, shift = self.target(target).chunk(2, dim=-1)
        distances = self.distance(_distance_ids(targets, self._max_distance))
        return self.norm(torch.addcmul(distances + shift, projected, 1 + scale))


def _mean(words: Tensor, targets: Tensor) -> Tensor:
    """Shape: (propositions, 1, width)."""
    return (targets / targets.sum(dim=1, keepdim=True)).to(words.dtype).unsqueeze(1) @ words


def _distance_ids(targets: Tensor, limit: int) -> Tensor:
    """Signed distances to the target, cut off at `limit` and then counted from 0."""
    # Counting only the words outside the target puts both its neighbours at distance 1.
    outside = (~targets).cumsum(dim=1)
    first = targets.long().argmax(dim=1, keepdim=True)
    before = torch.arange(targets.size(1), device=targets.device) < first
    return (outside - first - before.long()).masked_fill(targets, 0).clamp(-limit, limit) + limit
