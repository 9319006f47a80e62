"""Scoring the tags of a proposition's words."""

from collections.abc import Sequence

import numpy as np
import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from torch import Tensor, nn

from advsrl.annotation import Predicate
from advsrl.bio import OUTSIDE, flatten
from advsrl.decoding import Constraints
from advsrl.decoding.transitions import BioTransitions
from advsrl.labelling.propositions import Propositions
from advsrl.labelling.tag_sets import TagSets
from advsrl_plugin.data import namespaces
from advsrl_plugin.modules.calibration import StoredCalibration
from advsrl_plugin.modules.losses import IGNORE, crf_loss, summed_cross_entropy, with_costs


class RoleTagger(nn.Module, Registrable):
    """A softmax over BIO tags at each token, decoded under constraints.

    # Parameters

    constraints : The fields of `Constraints`.
    delta : What decoding adds to P(O), until the `best_delta` callback changes it.
    min_confidence : Less likely arguments are left out. To maximise F1, set it to about half the
        model's F1.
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
        self.tag_sets = TagSets(self.tags)
        self.output = nn.Linear(input_dim, len(self.tags))
        self.register_buffer("delta", torch.tensor(float(delta)))
        self.calibration = StoredCalibration()
        self.constraints = Constraints(**constraints or {})
        self.min_confidence = min_confidence
        self.crf = crf
        self._margin = margin

    def forward(
        self, inputs: Tensor, states: Tensor, mask: Tensor, is_target_text: Sequence[bool]
    ) -> Tensor:
        """From the encoder's input and output to what `loss` takes."""
        return self.output(states)

    def _logits(self, scores: Tensor, predicates: Sequence[Predicate]) -> Tensor:
        """Shape: (propositions, tokens, the decoded tags)."""
        return scores

    def loss(self, scores: Tensor, rows: Propositions) -> Tensor:
        labels = np.full(rows.mask.shape, IGNORE)
        for row, predicate in zip(labels, rows.predicates, strict=True):
            if predicate.arguments is not None:
                ids = self.tag_sets.of(predicate).ids
                row[:] = ids[OUTSIDE]
                for part in flatten(predicate.parts()):
                    row[part.start] = ids.get("B-" + part.role, IGNORE)
                    row[part.start + 1 : part.end] = ids.get("I-" + part.role, IGNORE)
        labels[~rows.mask] = IGNORE
        logits, tags = self._logits(scores, rows.predicates), self.tag_sets.decoded
        gold = torch.as_tensor(labels, device=logits.device)
        if self._margin and self.training:
            opens = logits.new_tensor([tag.startswith("B-") for tag in tags])
            logits = with_costs(logits, gold, opens, self._margin)
        if self.crf:
            mask = torch.as_tensor(rows.mask, device=logits.device)
            return crf_loss(logits, gold, mask, BioTransitions(tags))
        return summed_cross_entropy(logits, gold)


RoleTagger.register("softmax")(RoleTagger)
