"""The coherence filter (Marzinotto et al. 2019, section 3.2)."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

import torch
from allennlp.data import Vocabulary
from torch import Tensor, nn

from advsrl_plugin.annotation import VERB_ROLES, Predicate
from advsrl_plugin.bio import JOINER, OUTSIDE
from advsrl_plugin.decoding import ConstrainedDecoder
from advsrl_plugin.models.propositions import Propositions
from advsrl_plugin.models.role_tagger import RoleTagger


@RoleTagger.register("frame_elements")
class FrameRoleTagger(RoleTagger):
    """A softmax over the elements of the predicate's frame alone, so no other can be predicted.

    FrameNet has about a thousand element names and a frame has a few dozen at most. So each frame
    puts its own into numbered slots, and only those are scored and decoded. Elements of the same
    name share their weights between frames, and each frame rescales the features.
    """

    slots: Tensor
    """For each frame and slot, the index of its tag, or -1."""

    def __init__(self, vocab: Vocabulary, input_dim: int, **kwargs: Any) -> None:
        super().__init__(vocab, input_dim, **kwargs)
        by_first_part = defaultdict(list)
        for tag in self.tags:
            if tag.startswith("B-") and tag[2:] not in VERB_ROLES:
                by_first_part[tag[2:].split(JOINER)[0]].append(tag[2:])
        frames = self._lexicon.roles
        self._frame_ids = {frame: n for n, frame in enumerate(frames, 1)}  # 0 has no elements
        roles = [
            [r for name in own for r in by_first_part[name] if set(own).issuperset(r.split(JOINER))]
            for own in [[], *frames.values()]
        ]
        self._tag_sets = [
            (tags, {tag: n for n, tag in enumerate(tags) if tag in self._tag_ids})
            for tags in map(_tags, roles)
        ]
        numbered = _tags([str(n) for n in range(max(map(len, roles)))])
        self.decoder = ConstrainedDecoder(numbered, self.decoder.constraints)
        slots = torch.full((len(roles), len(numbered)), -1)
        for row, (tags, _) in zip(slots, self._tag_sets, strict=True):
            row[: len(tags)] = torch.tensor([self._tag_ids.get(tag, -1) for tag in tags])
        self.register_buffer("slots", slots, persistent=False)
        self.scales = nn.Embedding.from_pretrained(torch.zeros(len(roles), input_dim), freeze=False)

    def row_names(self) -> dict[str, Sequence[Hashable]]:
        return {"scales.weight": [None, *self._frame_ids]}

    def forward(self, inputs: Tensor, states: Tensor, propositions: Propositions) -> Tensor:
        return states  # the logits must wait for the frame

    def _logits(self, scores: Tensor, predicates: Sequence[Predicate]) -> Tensor:
        frames = self.slots.new_tensor([self._frame_id(predicate) for predicate in predicates])
        slots = self.slots[frames]
        tags = slots.clamp(min=0)
        # Shape: (propositions, slots, width)
        weights = nn.functional.embedding(tags, self.output.weight)
        weights = weights * (1 + self.scales(frames)).unsqueeze(1)
        biases = self.output.bias[tags].masked_fill(slots < 0, -torch.inf)
        return scores @ weights.transpose(1, 2) + biases.unsqueeze(1)

    def _tag_set(self, predicate: Predicate) -> tuple[Sequence[str], dict[str, int]]:
        return self._tag_sets[self._frame_id(predicate)]

    def _frame_id(self, predicate: Predicate) -> int:
        return self._frame_ids.get(predicate.sense or "", 0)


def _tags(roles: Sequence[str]) -> list[str]:
    return [OUTSIDE, *(f"{kind}-{role}" for role in (*VERB_ROLES, *roles) for kind in "BI")]
