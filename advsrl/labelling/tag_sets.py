"""Which tags a predicate's arguments can have."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from advsrl.annotation import VERB_ROLES, Predicate
from advsrl.bio import JOINER, OUTSIDE, respelt
from advsrl.lexicon import Lexicon
from advsrl.roles import long_role, short_role


class TagSet(NamedTuple):
    tags: Sequence[str]
    """What each of a predicate's tag scores stands for."""
    ids: dict[str, int]
    """It has both spellings of a PropBank role."""


class TagSets:
    """All predicates share one set, as in PropBank."""

    def __init__(self, tags: Sequence[str]) -> None:
        self.decoded = tags
        """The tags that the decoder works with."""
        spellings = (long_role, short_role, str)
        ids = {respelt(tag, spell): n for spell in spellings for n, tag in enumerate(tags)}
        self._all = TagSet(tags, ids)

    def of(self, predicate: Predicate) -> TagSet:
        return self._all


class FrameTagSets(TagSets):
    """Each frame has the tags of its own elements: the coherence filter of Marzinotto et al. 2019.

    FrameNet has about a thousand element names and a frame has a few dozen at most. So each frame
    puts its own into numbered slots, and only those are scored and decoded.
    """

    def __init__(self, tags: Sequence[str], lexicon: Lexicon) -> None:
        super().__init__(tags)
        by_first_element = defaultdict(list)
        for tag in tags:
            if tag.startswith("B-") and tag[2:] not in VERB_ROLES:
                by_first_element[tag[2:].split(JOINER)[0]].append(tag[2:])
        roles = [
            [
                role
                for name in elements
                for role in by_first_element[name]
                if set(elements).issuperset(role.split(JOINER))
            ]
            for elements in [[], *lexicon.roles.values()]
        ]
        self.frames = {frame: n for n, frame in enumerate(lexicon.roles, 1)}
        """Each frame's id. An unknown frame has 0, which has no elements."""
        self.decoded = _tags([str(n) for n in range(max(map(len, roles)))])
        self._sets = [
            TagSet(listed, {tag: n for n, tag in enumerate(listed) if tag in self._all.ids})
            for listed in map(_tags, roles)
        ]
        self.slots = np.full((len(roles), len(self.decoded)), -1)
        """For each frame and slot, the index of its tag among all, or -1."""
        for row, (listed, _) in zip(self.slots, self._sets, strict=True):
            row[: len(listed)] = [self._all.ids.get(tag, -1) for tag in listed]

    def of(self, predicate: Predicate) -> TagSet:
        return self._sets[self.frames.get(predicate.sense or "", 0)]

    def frame_ids(self, predicates: Sequence[Predicate]) -> np.ndarray:
        return np.array([self.frames.get(predicate.sense or "", 0) for predicate in predicates])


def _tags(roles: Sequence[str]) -> list[str]:
    return [OUTSIDE, *(f"{kind}-{role}" for role in (*VERB_ROLES, *roles) for kind in "BI")]
