"""From a proposition's features to its arguments."""

from collections.abc import Sequence

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from torch import Tensor, nn

from advsrl_plugin.annotation import Predicate
from advsrl_plugin.bio import to_pieces, to_tags
from advsrl_plugin.decoding import ConstrainedDecoder, Constraints
from advsrl_plugin.models.propositions import Propositions
from advsrl_plugin.modules import namespaces
from advsrl_plugin.modules.losses import IGNORE, summed_cross_entropy


class RoleTagger(nn.Module):
    """A softmax over BIO tags at each token, decoded under constraints."""

    delta: Tensor
    """What decoding adds to P(O) unless it is told otherwise."""

    def __init__(
        self, vocab: Vocabulary, input_dim: int, constraints: Constraints, delta: float
    ) -> None:
        super().__init__()
        self.tags = namespaces.labels(vocab, namespaces.TAGS)
        if len(self.tags) < 2:
            raise ConfigurationError("The training data has no predicates to learn from.")
        self._tag_ids = {tag: n for n, tag in enumerate(self.tags)}
        self.decoder = ConstrainedDecoder(self.tags, constraints)
        self.output = nn.Linear(input_dim, len(self.tags))
        self.register_buffer("delta", torch.tensor(float(delta)))
        is_verb = [tag[2:] in ("V", "C-V") for tag in self.tags]
        anything = not namespaces.lexicon(vocab).targets_are_verbs
        self._barred_on_target = ~(torch.tensor(is_verb) | anything)

    def forward(self, features: Tensor) -> Tensor:
        """Logits. Shape: (propositions, tokens, tags)."""
        return self.output(features)

    def loss(self, logits: Tensor, propositions: Propositions) -> Tensor:
        labels = np.full(logits.shape[:2], IGNORE, dtype=np.int64)
        for row, predicate in enumerate(propositions.predicates):
            if predicate.arguments is not None:
                tags = to_tags(predicate, propositions.lengths[row])
                labels[row, : len(tags)] = [self._tag_ids.get(tag, IGNORE) for tag in tags]
        return summed_cross_entropy(logits, torch.from_numpy(labels).to(logits.device))

    def decode(
        self,
        logits: Tensor,
        propositions: Propositions,
        predicates: Sequence[Predicate],
        decoder: ConstrainedDecoder | None = None,
        delta: float | None = None,
    ) -> list[Predicate]:
        """The `predicates`, one for each of the `propositions`, with the arguments found."""
        scores = self._log_probabilities(logits.detach(), propositions)
        delta = self.delta.item() if delta is None else delta
        paths = (decoder or self.decoder).decode(scores, propositions.mask, delta)
        labelled = []
        for predicate, path, row in zip(predicates, paths, scores.cpu().numpy(), strict=True):
            probabilities = np.exp(row[np.arange(len(path)), path], dtype=float).round(4).tolist()
            pieces = to_pieces([self.tags[tag] for tag in path], probabilities)
            confidence = 1.0 if predicate.confidence is None else round(predicate.confidence, 4)
            labelled.append(
                Predicate.from_pieces(
                    predicate.target, predicate.lemma, predicate.sense, pieces, confidence
                )
            )
        return labelled

    def _log_probabilities(self, logits: Tensor, propositions: Propositions) -> Tensor:
        barred = self._barred_on_target.to(logits.device)
        on_target = propositions.at_target(logits).masked_fill(barred, -torch.inf)
        rows = torch.arange(len(logits), device=logits.device)
        return logits.index_put((rows, propositions.positions), on_target).log_softmax(dim=-1)
