"""The coherence filter (Marzinotto et al. 2019, section 3.2)."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import torch
from allennlp.data import Vocabulary
from torch import Tensor, nn

from advsrl.annotation import Predicate
from advsrl.labelling.tag_sets import FrameTagSets
from advsrl_plugin.data import namespaces
from advsrl_plugin.modules.role_tagger import RoleTagger


@RoleTagger.register("frame_elements")
class FrameRoleTagger(RoleTagger):
    """A softmax over the elements of the predicate's frame alone, so no other can be predicted.

    Elements of the same name share their weights between frames, and each frame rescales the
    features.
    """

    slots: Tensor
    tag_sets: FrameTagSets

    def __init__(self, vocab: Vocabulary, input_dim: int, **kwargs: Any) -> None:
        super().__init__(vocab, input_dim, **kwargs)
        self.tag_sets = FrameTagSets(self.tags, namespaces.lexicon(vocab))
        self.register_buffer("slots", torch.as_tensor(self.tag_sets.slots), persistent=False)
        scales = torch.zeros(len(self.slots), input_dim)
        self.scales = nn.Embedding.from_pretrained(scales, freeze=False)

    def row_names(self) -> dict[str, Sequence[Hashable]]:
        return {"scales.weight": [None, *self.tag_sets.frames]}

    def forward(
        self, inputs: Tensor, states: Tensor, mask: Tensor, is_target_text: Sequence[bool]
    ) -> Tensor:
        return states  # the logits must wait for the frame

    def element_logits(self, states: Tensor, frames: Tensor) -> Tensor:
        slots = self.slots[frames]
        tags = slots.clamp(min=0)
        # Shape: (propositions, slots, width)
        weights = nn.functional.embedding(tags, self.output.weight)
        weights = weights * (1 + self.scales(frames)).unsqueeze(1)
        biases = self.output.bias[tags].masked_fill(slots < 0, -torch.inf)
        return states @ weights.transpose(1, 2) + biases.unsqueeze(1)

    def given_frames(self, states: Tensor) -> Callable[[np.ndarray], np.ndarray]:
        """`element_logits` as `Scores` has them."""

        @torch.no_grad()
        def logits(frames: np.ndarray) -> np.ndarray:
            ids = torch.as_tensor(frames, device=states.device)
            return self.element_logits(states, ids).float().numpy(force=True)

        return logits

    def _logits(self, scores: Tensor, predicates: Sequence[Predicate]) -> Tensor:
        frames = self.tag_sets.frame_ids(predicates)
        return self.element_logits(scores, torch.as_tensor(frames, device=scores.device))
