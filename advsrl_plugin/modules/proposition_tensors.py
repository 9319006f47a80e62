"""`Propositions`, on a device."""

from typing import NamedTuple

import torch
from torch import Tensor

from advsrl.labelling.propositions import Propositions


class PropositionTensors(NamedTuple):
    """The arrays of `Propositions.arrays`."""

    word_indices: Tensor
    mask: Tensor
    targets: Tensor
    target_tokens: Tensor
    target_weights: Tensor

    @classmethod
    def of(cls, rows: Propositions, words: Tensor) -> PropositionTensors:
        """For `words` (sentences, tokens, width), and on their device."""
        arrays = rows.arrays(words.size(1)).values()
        return cls(*(torch.as_tensor(array, device=words.device) for array in arrays))

    def copies(self, words: Tensor) -> Tensor:
        """From (sentences, tokens, width) to (propositions, tokens, width)."""
        rows = words.flatten(0, 1).index_select(0, self.word_indices.flatten())
        return rows.view(*self.mask.shape, words.size(2))

    def target_words(self, words: Tensor) -> Tensor:
        """From (sentences, tokens, width) to each target's first word: (propositions, width)."""
        indices = self.at_target(self.word_indices.unsqueeze(2)).squeeze(1)
        return words.flatten(0, 1).index_select(0, indices)

    def target_means(self, words: Tensor) -> Tensor:
        """The same for the mean of each target's words: (propositions, 1, width)."""
        tokens, weights = self.target_tokens, self.target_weights.to(words.dtype)
        indices = self.word_indices.gather(1, tokens)
        chosen = words.flatten(0, 1).index_select(0, indices.flatten()).view(*tokens.shape, -1)
        return (chosen * weights.unsqueeze(2)).sum(dim=1, keepdim=True)

    def at_target(self, features: Tensor) -> Tensor:
        """From (propositions, tokens, width) to each target's first token."""
        count, length = self.mask.shape
        firsts = torch.arange(count, device=features.device) * length + self.target_tokens[:, 0]
        return features.flatten(0, 1).index_select(0, firsts)
