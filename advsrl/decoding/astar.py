"""Exact search under the role constraints (He et al. 2017, section 2.2)."""

from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, NamedTuple

import numpy as np

from advsrl.decoding.constraints import START, RoleAutomaton, State
from advsrl.decoding.transitions import BioTransitions

_EXTEND = -1


class _Prefix(NamedTuple):
    length: int
    tag: int
    score: float
    state: State
    before: Any


def search(
    scores: np.ndarray,
    backward: np.ndarray,
    bio: BioTransitions,
    roles: RoleAutomaton,
    max_steps: int,
) -> list[int] | None:
    """The best path through `scores` `(tokens, tags)`, or `None` if `max_steps` do not find one.

    A* extends prefixes from the left. Its estimate for the rest is Viterbi's `backward` score,
    which is exact but for the role constraints. The tags that open a span are tried in the order
    of that estimate, each only once the one before it has left the queue.
    """
    extension = bio.extension.tolist()
    score_of, estimate_of = scores.item, backward.item
    ranked_tag = bio.openers[backward[:, bio.openers].argsort(axis=1)[:, ::-1]].item
    openers = set(bio.openers.tolist())

    queue: list[tuple[float, int, int, int, _Prefix]] = []
    order = count(0, -1)  # among equals, the latest first: it is the nearest to the end

    def offer(prefix: _Prefix, rank: int) -> None:
        tag = extension[prefix.tag] if rank == _EXTEND else ranked_tag(prefix.length, rank)
        estimate = estimate_of(prefix.length, tag)
        if estimate > -inf and (tag in openers) != (rank == _EXTEND):
            heappush(queue, (-prefix.score - estimate, next(order), tag, rank, prefix))

    offer(_Prefix(0, 0, 0.0, START, None), 0)
    visited: set[tuple[int, int, State]] = set()
    length = len(scores)
    for _ in range(max_steps):
        if not queue:
            break
        _, _, tag, rank, before = heappop(queue)
        if _EXTEND < rank < len(openers) - 1:
            offer(before, rank + 1)
        state = roles.step(before.state, tag)
        if state is None or (before.length, tag, state) in visited:
            continue
        visited.add((before.length, tag, state))
        score = before.score + score_of(before.length, tag)
        prefix = _Prefix(before.length + 1, tag, score, state, before)
        if prefix.length < length:
            offer(prefix, 0)
            offer(prefix, _EXTEND)
        elif not state[1]:
            return _unwind(prefix)
    return None


def _unwind(prefix: _Prefix) -> list[int]:
    path = []
    while prefix.length:
        path.append(prefix.tag)
        prefix = prefix.before
    return path[::-1]
