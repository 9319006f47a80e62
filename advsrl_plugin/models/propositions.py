"""A batch seen as one row for each predicate."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from advsrl_plugin.annotation import Predicate, Sentence
from advsrl_plugin.data.sampler import within_budget
from advsrl_plugin.lexicon import form_of


class Propositions:
    """Predicates, each paired with the index of its sentence. There is at least one."""

    def __init__(
        self, pairs: Sequence[tuple[int, Predicate]], sentences: Sequence[Sentence], mask: Tensor
    ) -> None:
        self.predicates = [predicate for _, predicate in pairs]
        self.sentences = [sentences[n] for n, _ in pairs]
        self.forms = [form_of(sentences[n], predicate) for n, predicate in pairs]
        self.lengths = [len(sentence.words) for sentence in self.sentences]
        self.sentence_ids = torch.tensor([n for n, _ in pairs], device=mask.device)
        self.positions = torch.tensor([p.position for p in self.predicates], device=mask.device)
        # Shape of both: (propositions, tokens)
        self.mask = mask[self.sentence_ids, : max(self.lengths)]
        targets = np.zeros(self.mask.shape, dtype=bool)
        for row, predicate in enumerate(self.predicates):
            for start, end in predicate.target:
                targets[row, start:end] = True
        self.targets = torch.from_numpy(targets).to(mask.device)

    @classmethod
    def split(
        cls, sentences: Sequence[Sentence], mask: Tensor, max_tokens: float
    ) -> Iterator[Propositions]:
        """All predicates of `sentences`, in order, in groups of at most `max_tokens` tokens."""
        pairs = [(n, p) for n, s in enumerate(sentences) for p in s.predicates or ()]
        lengths = [len(sentences[n].words) for n, _ in pairs]
        for group in within_budget(range(len(pairs)), lengths, max_tokens):
            yield cls([pairs[index] for index in group], sentences, mask)

    def copies(self, words: Tensor) -> Tensor:
        """From (sentences, tokens, width) to (propositions, tokens, width)."""
        return words[:, : self.mask.size(1)].index_select(0, self.sentence_ids)

    def at_target(self, features: Tensor) -> Tensor:
        """From (propositions, tokens, width) to each target's first token."""
        return features[torch.arange(len(features), device=features.device), self.positions]
