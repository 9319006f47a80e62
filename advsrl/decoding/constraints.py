"""The role constraints of He et al. 2017, section 2.2, as a small automaton over tags."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from advsrl.roles import base_role, is_core

State = tuple[int, int]
"""Two sets of roles, as bit masks: those that have begun, and those that an `R-` still awaits."""

START: State = (0, 0)


@dataclass(frozen=True)
class Constraints:
    unique_core_roles: bool = True
    """`V`, `A0` to `A5` and `AA` (or `ARG0` and so on) begin at most once."""
    continuation: bool = True
    """`C-X` needs an earlier `X`."""
    reference: bool = False
    """`R-X` needs an `X` anywhere. Off by default, since gold data often breaks it."""


class RoleAutomaton:
    """Follows a tag sequence, and tells when it has broken a role constraint."""

    def __init__(self, tags: Sequence[str], constraints: Constraints) -> None:
        roles = [tag[2:] if tag.startswith("B-") else "" for tag in tags]
        bits: dict[str, int] = {}

        def bit(role: str, applies: object) -> int:
            return bits.setdefault(role, 1 << len(bits)) if applies else 0

        unique, continuation, reference = (
            constraints.unique_core_roles,
            constraints.continuation,
            constraints.reference,
        )
        self.excludes = [bit(role, unique and _is_unique(role)) for role in roles]
        self._follows = [bit(role[2:], continuation and role[:2] == "C-") for role in roles]
        self._refers = [bit(role[2:], reference and role[:2] == "R-") for role in roles]
        self._begins = [bits.get(role, 0) for role in roles]
        self._unique = np.flatnonzero([bool(mask) for mask in self.excludes])
        self._depends = np.array(
            [any(masks) for masks in zip(self._follows, self._refers, strict=True)]
        )
        self._matters = [
            any(masks) for masks in zip(self._begins, self._follows, self._refers, strict=True)
        ]

    def suspects(self, paths: np.ndarray) -> list[int]:
        """The rows of `paths` `(batch, tokens)` that may break a constraint. Most rows cannot."""
        repeats = (paths[:, :, None] == self._unique).sum(axis=1) > 1
        return np.flatnonzero(repeats.any(axis=1) | self._depends[paths].any(axis=1)).tolist()

    def step(self, state: State, tag: int) -> State | None:
        """The state after `tag`, or `None` if it may not stand here."""
        if not self._matters[tag]:
            return state
        begun, awaited = state
        if begun & self.excludes[tag] or ~begun & self._follows[tag]:
            return None
        begun |= self._begins[tag]
        return begun, (awaited | self._refers[tag]) & ~begun

    def first_offence(self, path: Sequence[int]) -> int | None:
        """The position of a tag that breaks a constraint, or `None` if `path` keeps them all."""
        state = START
        for position, tag in enumerate(path):
            if self._matters[tag]:
                following = self.step(state, tag)
                if following is None:
                    return position
                state = following
        if awaited := state[1]:
            return _first(self._refers[tag] & awaited for tag in path)
        return None


def _is_unique(role: str) -> bool:
    return role == "V" or (is_core(role) and base_role(role) == role)


def _first(truths: Iterable[int]) -> int:
    return next(position for position, true in enumerate(truths) if true)
