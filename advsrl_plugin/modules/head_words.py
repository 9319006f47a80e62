"""Scoring the words of an argument for being its head."""

import torch
from torch import Tensor, nn

from advsrl.heads import head_word
from advsrl.labelling.propositions import Propositions
from advsrl_plugin.modules.losses import summed_cross_entropy

_HIDDEN_DIM = 32


class HeadWordScorer(nn.Module):
    """Gives each token of a proposition one score. An argument's best token is its head."""

    def __init__(self, word_dim: int, state_dim: int) -> None:
        super().__init__()
        self.word = nn.Linear(word_dim, _HIDDEN_DIM)
        self.state = nn.Linear(state_dim, _HIDDEN_DIM)
        self.output = nn.Linear(_HIDDEN_DIM, 1, bias=False)

    def forward(self, words: Tensor, states: Tensor) -> Tensor:
        """From the output of `self.word` and the states to (propositions, tokens)."""
        return self.output((words + self.state(states)).relu()).squeeze(2)

    def loss(self, scores: Tensor, rows: Propositions) -> Tensor:
        """A softmax over the words of each argument whose head is known."""
        known = [
            (row, argument.start, argument.end, word)
            for row, predicate in enumerate(rows.predicates)
            for argument in predicate.arguments or ()
            if argument.end - argument.start > 1
            and (word := head_word(rows.sentences[row], argument)) is not None
        ]
        row, start, end, head = scores.new_tensor(known, dtype=torch.long).view(-1, 4).unbind(1)
        tokens = torch.arange(scores.size(1), device=scores.device)
        outside = (tokens < start[:, None]) | (tokens >= end[:, None])
        return summed_cross_entropy(scores[row].masked_fill(outside, -torch.inf), head)
