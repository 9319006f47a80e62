"""From a proposition's features to its arguments."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from torch import Tensor, nn

from advsrl_plugin.annotation import VERB_ROLES, Argument, Predicate
from advsrl_plugin.bio import JOINER, to_tags
from advsrl_plugin.decoding import ConstrainedDecoder, Constraints
from advsrl_plugin.models.propositions import Propositions
from advsrl_plugin.modules import namespaces
from advsrl_plugin.modules.calibration import Calibration
from advsrl_plugin.modules.losses import (
    IGNORE,
    crf_loss,
    soft_crf_loss,
    summed_cross_entropy,
    with_costs,
)


class Decoding(NamedTuple):
    """One way from scores to arguments."""

    decoder: ConstrainedDecoder
    delta: float
    min_confidence: float


class RoleTagger(nn.Module, Registrable):
    """A softmax over BIO tags at each token, decoded under constraints.

    # Parameters

    constraints : The fields of `Constraints`.
    delta : What decoding adds to P(O), until the `best_delta` callback changes it.
    min_confidence : Less likely arguments are left out. Half the F1 is best for F1.
    crf : One softmax over whole tag sequences. Decoding then works on each token's marginals.
    margin : By how much the right spans must outscore wrong ones in training. This sharpens the
        probabilities, so confidences need the `calibrate` callback.
    """

    default_implementation = "softmax"
    delta: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        input_dim: int,
        constraints: dict[str, bool] | None = None,
        delta: float = 0.0,
        min_confidence: float = 0.0,
        crf: bool = False,
        margin: float = 0.0,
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
        self.calibration = Calibration()
        self._min_confidence = min_confidence
        self.crf = crf
        self._margin = margin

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
        gold = torch.from_numpy(labels).to(logits.device)
        if self._margin and self.training:
            opens = logits.new_tensor([tag.startswith("B-") for tag in self.decoder.tags])
            logits = with_costs(logits, gold, opens, self._margin)
        if self.crf:
            return crf_loss(logits, gold, propositions.mask, self.decoder)
        return summed_cross_entropy(logits, gold)

    def marginals(
        self,
        scores: Tensor,
        rows: Propositions,
        predicates: Sequence[Predicate],
        temperature: float,
    ) -> Tensor:
        """Each tag's probability at each token, for another tagger's `imitation_loss`."""
        return self.decoder.marginals(self._logits(scores, predicates) / temperature, rows.mask)[0]

    def imitation_loss(
        self, scores: Tensor, rows: Propositions, predicates: Sequence[Predicate], marginals: Tensor
    ) -> Tensor:
        return soft_crf_loss(self._logits(scores, predicates), marginals, rows.mask, self.decoder)

    def decoding(
        self,
        delta: float | None = None,
        constraints: dict[str, bool] | None = None,
        min_confidence: float | None = None,
    ) -> Decoding:
        """The model's own, but for what is given."""
        decoder = self.decoder
        if constraints:
            decoder = ConstrainedDecoder(decoder.tags, replace(decoder.constraints, **constraints))
        least = self._min_confidence if min_confidence is None else min_confidence
        if not 0 <= least <= 1:
            raise ConfigurationError(f"min_confidence must lie between 0 and 1, found {least}")
        return Decoding(decoder, self.delta.item() if delta is None else delta, least)

    def decode(
        self,
        scores: Tensor,
        propositions: Propositions,
        predicates: Sequence[Predicate],
        decodings: Sequence[Decoding],
    ) -> list[list[Predicate]]:
        """For each decoding, the `predicates` (one a proposition) with their arguments."""
        log_probabilities = self._log_probabilities(scores.detach(), propositions, predicates)
        known: dict[tuple, Predicate] = {}  # most rows are the same for most deltas
        labelled = []
        for decoder, delta, least in decodings:
            spans = decoder.spans(log_probabilities, propositions.mask, delta)
            columns = (spans.tags, spans.starts, spans.ends, self.calibration(spans.probabilities))
            found = list(zip(*(column.tolist() for column in columns), strict=True))
            bounds = pairwise(spans.rows.searchsorted(range(len(predicates) + 1)).tolist())
            rows: list[tuple] = [
                (n, least, *found[first:last]) for n, (first, last) in enumerate(bounds)
            ]
            for row in rows:
                if row not in known:
                    known[row] = self._with_arguments(predicates[row[0]], least, row[2:])
            labelled.append([known[row] for row in rows])
        return labelled

    def _log_probabilities(
        self, scores: Tensor, propositions: Propositions, predicates: Sequence[Predicate]
    ) -> Tensor:
        logits = self._bar_arguments_on_targets(self._logits(scores, predicates), propositions)
        if not self.crf:
            return logits.log_softmax(dim=-1)
        probabilities = self.decoder.marginals(logits, propositions.mask)[0]
        # Only what is barred is impossible, however small a marginal.
        floored = probabilities.clamp(min=torch.finfo(logits.dtype).tiny).log()
        return floored.masked_fill(logits.isneginf(), -torch.inf)

    def _bar_arguments_on_targets(self, logits: Tensor, propositions: Propositions) -> Tensor:
        """Where no training target lies in an argument, each lies in its `V`."""
        if self._lexicon.has_arguments_on_targets:
            return logits
        barred = logits.new_tensor([tag[2:] not in VERB_ROLES for tag in self.decoder.tags]).bool()
        on_target = propositions.at_target(logits).masked_fill(barred, -torch.inf)
        rows = torch.arange(len(logits), device=logits.device)
        return logits.index_put((rows, propositions.positions), on_target)

    def _with_arguments(self, bare: Predicate, least: float, spans: Sequence[tuple]) -> Predicate:
        tags = self._tag_set(bare)[0]
        pieces = [
            Argument(role, start, end, confidence)
            for tag, start, end, confidence in spans
            for role in tags[tag][2:].split(JOINER)
        ]
        # What a C- or R- piece leans on stays, so that the constraints still hold.
        likely = [piece for piece in pieces if (piece.confidence or 0) >= least]
        needed = {*VERB_ROLES, *(p.role[2:] for p in likely if p.role[:2] in ("C-", "R-"))}
        kept = (p for p in pieces if (p.confidence or 0) >= least or p.role in needed)
        confidence = 1.0 if bare.confidence is None else bare.confidence
        predicate = Predicate.from_pieces(bare.target, bare.lemma, bare.sense, kept, confidence)
        return predicate if self._lexicon.has_verb_spans else replace(predicate, verb=None)


RoleTagger.register("softmax")(RoleTagger)
