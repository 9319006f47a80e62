"""From a proposition's features to its arguments."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Optional

import numpy as np
import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from torch import Tensor, nn

from advsrl_plugin.annotation import VERB_ROLES, Predicate
from advsrl_plugin.bio import to_pieces, to_tags
from advsrl_plugin.decoding import ConstrainedDecoder, Constraints
from advsrl_plugin.models.propositions import Propositions
from advsrl_plugin.modules import namespaces
from advsrl_plugin.modules.losses import IGNORE, summed_cross_entropy


class RoleTagger(nn.Module, Registrable):
    """A softmax over BIO tags at each token, decoded under constraints.

    # Parameters

    constraints : The fields of `Constraints`.
    delta : What decoding adds to P(O), until the `best_delta` callback changes it.
    """

    default_implementation = "softmax"
    delta: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        input_dim: int,
        constraints: Optional[dict[str, bool]] = None,
        delta: float = 0.0,
    ) -> None:
        super().__init__()
        self.tags = namespaces.labels(vocab, namespaces.TAGS)
        if len(self.tags) < 2:
            raise ConfigurationError("The training data has no labelled predicates to learn from.")
        self._tag_ids = {tag: n for n, tag in enumerate(self.tags)}
        self._lexicon = namespaces.lexicon(vocab)
        self.decoder = ConstrainedDecoder(self.tags, Constraints(**constraints or {}))
        self.output = nn.Linear(input_dim, len(self.tags))
        self.register_buffer("delta", torch.tensor(float(delta)))

    def forward(self, inputs: Tensor, states: Tensor, propositions: Propositions) -> Tensor:
        """From the encoder's input and output to what `loss` and `decode` take."""
        return self.output(states)

    def _logits(self, scores: Tensor, predicates: Sequence[Predicate]) -> Tensor:
        """Shape: (propositions, tokens, the decoder's tags)."""
        return scores

    def _tag_set(self, predicate: Predicate) -> tuple[Sequence[str], dict[str, int]]:
        """What each of the predicate's logits stands for, and the reverse."""
        return self.tags, self._tag_ids

    def loss(self, scores: Tensor, propositions: Propositions) -> Tensor:
        labels = np.full(scores.shape[:2], IGNORE, dtype=np.int64)
        for row, predicate in enumerate(propositions.predicates):
            if predicate.arguments is not None:
                tags, ids = (
                    to_tags(predicate, propositions.lengths[row]),
                    self._tag_set(predicate)[1],
                )
                labels[row, : len(tags)] = [ids.get(tag, IGNORE) for tag in tags]
        logits = self._logits(scores, propositions.predicates)
        return summed_cross_entropy(logits, torch.from_numpy(labels).to(logits.device))

    def decode(
        self,
        scores: Tensor,
        propositions: Propositions,
        predicates: Sequence[Predicate],
        deltas: Sequence[float],
        decoder: Optional[ConstrainedDecoder] = None,
    ) -> list[list[Predicate]]:
        """For each delta, the `predicates` (one for each proposition) with their arguments."""
        logits = self._logits(scores, predicates).detach()
        log_probabilities = self._bar_arguments_on_targets(logits, propositions).log_softmax(dim=-1)
        rows = log_probabilities.cpu().numpy()
        known: dict[tuple[int, ...], Predicate] = {}  # most paths are the same for most deltas

        def labelled(row: int, path: list[int]) -> Predicate:
            if (key := (row, *path)) not in known:
                known[key] = self._with_arguments(predicates[row], path, rows[row])
            return known[key]

        decode = (decoder or self.decoder).decode
        return [
            [labelled(*item) for item in enumerate(decode(log_probabilities, propositions.mask, d))]
            for d in deltas
        ]

    def _bar_arguments_on_targets(self, logits: Tensor, propositions: Propositions) -> Tensor:
        """Where no training target lies in an argument, each lies in its `V`."""
        if self._lexicon.has_arguments_on_targets:
            return logits
        barred = logits.new_tensor([tag[2:] not in VERB_ROLES for tag in self.decoder.tags]).bool()
        on_target = propositions.at_target(logits).masked_fill(barred, -torch.inf)
        rows = torch.arange(len(logits), device=logits.device)
        return logits.index_put((rows, propositions.positions), on_target)

    def _with_arguments(self, bare: Predicate, path: list[int], scores: np.ndarray) -> Predicate:
        tags = self._tag_set(bare)[0]
        probabilities = np.exp(scores[np.arange(len(path)), path], dtype=float).round(4).tolist()
        pieces = to_pieces([tags[tag] for tag in path], probabilities)
        confidence = 1.0 if bare.confidence is None else round(bare.confidence, 4)
        predicate = Predicate.from_pieces(bare.target, bare.lemma, bare.sense, pieces, confidence)
        return predicate if self._lexicon.has_verb_spans else replace(predicate, verb=None)


RoleTagger.register("softmax")(RoleTagger)
