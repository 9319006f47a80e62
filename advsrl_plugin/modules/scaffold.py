"""Syntax as a second task in training (after Swayamdipta et al. 2018)."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from allennlp.common import FromParams
from allennlp.data import Vocabulary
from torch import Tensor, nn

from advsrl_plugin.data import namespaces
from advsrl_plugin.data.trees import EDGES, RELATIONS, Tree
from advsrl_plugin.modules.losses import IGNORE, summed_cross_entropy

_POINTER_DIM = 64
_NEARNESS = 1.5
"""A pointer's prior falls with this power of the distance."""


class SyntaxScaffold(nn.Module, FromParams):
    """Predicts the constituency trees of the training sentences that have one.

    Prediction needs no trees. The losses have terms for every word, and at ten times these weights
    they drown the roles.

    # Parameters

    predicate_weight : Of `Tree.relations`, predicted from the encoder's states.
    word_weight : Of `Tree.edges` and `Tree.far_ends`, predicted from the words' features. Take
        0.02 if those have context, as a transformer's do.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        word_dim: int,
        state_dim: int,
        predicate_weight: float = 0.04,
        word_weight: float = 0.0,
    ) -> None:
        super().__init__()
        self._predicate_weight, self._word_weight = predicate_weight, word_weight
        self.relations = nn.ModuleList(_Labeller(vocab, name, state_dim) for name in RELATIONS)
        self.edges, self.far_ends = nn.ModuleList(), nn.ModuleList()
        if word_weight:
            self.edges.extend(_Labeller(vocab, name, word_dim) for name in EDGES)
            self.far_ends.extend(_Pointer(word_dim, direction) for direction in (1, -1))

    def predicate_loss(
        self, states: Tensor, trees: Sequence[Tree | None], positions: Sequence[int]
    ) -> Tensor:
        """`states` is (propositions, tokens, width). Each row has its tree and its predicate."""
        rows = [tree.relations(n) if tree else [] for tree, n in zip(trees, positions, strict=True)]
        return self._predicate_weight * _loss(self.relations, states, rows)

    def word_loss(self, words: Tensor, trees: Sequence[Tree | None]) -> Tensor:
        """`words` is (sentences, tokens, width)."""
        if not self._word_weight:
            return words.new_zeros(())
        rows = [[*tree.edges(), *tree.far_ends()] if tree else [] for tree in trees]
        return self._word_weight * _loss([*self.edges, *self.far_ends], words, rows)


def _loss(heads: Iterable[nn.Module], features: Tensor, rows: Sequence[Sequence]) -> Tensor:
    """A row has a column for each head, or none if it has no tree."""
    parsed = [n for n, row in enumerate(rows) if row]
    if not parsed:
        return features.new_zeros(())
    features, columns = features[parsed], zip(*filter(None, rows), strict=True)
    return torch.stack(
        [head(features, column) for head, column in zip(heads, columns, strict=True)]
    ).sum()


class _Labeller(nn.Module):
    def __init__(self, vocab: Vocabulary, namespace: str, input_dim: int) -> None:
        super().__init__()
        self._ids = {label: n for n, label in enumerate(namespaces.labels(vocab, namespace))}
        self.output = nn.Linear(input_dim, max(len(self._ids), 1))

    def forward(self, features: Tensor, labels: Sequence[Sequence[str]]) -> Tensor:
        ids = [[self._ids.get(label, IGNORE) for label in row] for row in labels]
        return summed_cross_entropy(self.output(features), _padded(ids, features))


class _Pointer(nn.Module):
    """From each word to itself or to one in the `direction` 1 or -1."""

    def __init__(self, input_dim: int, direction: int) -> None:
        super().__init__()
        self._direction = direction
        self.projection = nn.Linear(input_dim, 2 * _POINTER_DIM)

    def forward(self, features: Tensor, words: Sequence[Sequence[int]]) -> Tensor:
        gold = _padded(words, features)
        places = torch.arange(gold.size(1), device=gold.device)
        # Shape: (from, to)
        distances = self._direction * (places - places.unsqueeze(1))
        queries, keys = self.projection(features).chunk(2, dim=2)
        prior = -_NEARNESS * distances.abs().log1p()
        logits = queries @ keys.transpose(1, 2) / _POINTER_DIM**0.5 + prior
        barred = (distances < 0) | ((gold == IGNORE).unsqueeze(1) & (distances > 0))
        return summed_cross_entropy(logits.masked_fill(barred, -torch.inf), gold)


def _padded(rows: Sequence[Sequence[int]], features: Tensor) -> Tensor:
    labels = np.full(features.shape[:2], IGNORE)
    for padded, row in zip(labels, rows, strict=True):
        padded[: len(row)] = row
    return torch.from_numpy(labels).to(features.device)
