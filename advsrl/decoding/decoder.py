"""Viterbi for the whole batch, then A* for the sequences that break a role constraint."""

from collections.abc import Sequence

import numpy as np

from advsrl.bio import OUTSIDE
from advsrl.decoding.astar import search
from advsrl.decoding.constraints import Constraints, RoleAutomaton
from advsrl.decoding.spans import Spans, find_spans
from advsrl.decoding.transitions import BioTransitions
from advsrl.decoding.viterbi import backward_scores, best_paths


def log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


class ConstrainedDecoder:
    """Finds the likeliest sequence of `tags` (`O`, `B-X`, `I-X`) that keeps the `constraints`.

    The result is exact unless A* needs over `max_steps` steps for a sequence, which takes scores
    that are nearly flat. Then the offending spans are removed from Viterbi's path instead.

    >>> decoder = ConstrainedDecoder(["O", "B-A0", "I-A0"])
    >>> probabilities = np.array([[[0.1, 0.8, 0.1], [0.9, 0.05, 0.05], [0.3, 0.6, 0.1]]])
    >>> decoder.decode(np.log(probabilities))
    [[1, 0, 0]]
    """

    def __init__(
        self, tags: Sequence[str], constraints: Constraints | None = None, max_steps: int = 20_000
    ) -> None:
        if OUTSIDE not in tags or any(t != OUTSIDE and t[:2] not in ("B-", "I-") for t in tags):
            raise ValueError(f"expected the tag O and tags that start with B- or I-, found {tags}")
        self.tags = list(tags)
        self.constraints = constraints or Constraints()
        self._outside = self.tags.index(OUTSIDE)
        self._bio = BioTransitions(tags)
        self._roles = RoleAutomaton(tags, self.constraints)
        self._max_steps = max_steps

    def decode(
        self, log_probabilities: np.ndarray, mask: np.ndarray | None = None, delta: float = 0.0
    ) -> list[list[int]]:
        """Tag indices for each row of `log_probabilities` `(batch, tokens, tags)`.

        `-inf` forbids a tag. `delta` is added to P(O) (Marzinotto et al. 2019, section 3.2): above
        zero it favours precision, and below zero recall.
        """
        if mask is None:
            mask = np.ones(log_probabilities.shape[:2], bool)
        paths = self._paths(log_probabilities, mask, delta).tolist()
        return [path[:length] for path, length in zip(paths, mask.sum(1).tolist(), strict=True)]

    def spans(self, log_probabilities: np.ndarray, mask: np.ndarray, delta: float = 0.0) -> Spans:
        """The spans of what `decode` gives."""
        paths = self._paths(log_probabilities, mask, delta)
        return find_spans(paths, log_probabilities, mask, self._bio, self._outside)

    def _paths(self, log_probabilities: np.ndarray, mask: np.ndarray, delta: float) -> np.ndarray:
        """Shape: (batch, tokens), with `O` as padding."""
        scores = self._shift_outside(log_probabilities, delta)
        if not scores.size:
            return np.zeros(mask.shape, int)
        # In most rows each token's best tag is already well-formed, and so is Viterbi's path.
        paths = np.where(mask, scores.argmax(axis=2), self._outside)
        if (rows := np.flatnonzero(~self._bio.are_kept(paths))).size:
            best = best_paths(backward_scores(scores[rows], mask[rows], self._bio), self._bio)
            paths[rows] = np.where(mask[rows], best, self._outside)

        lengths = mask.sum(axis=1).tolist()
        offending = [
            row
            for row in self._roles.suspects(paths)
            if self._roles.first_offence(paths[row, : lengths[row]].tolist()) is not None
        ]
        estimates = (
            backward_scores(scores[offending], mask[offending], self._bio) if offending else ()
        )
        for row, backward in zip(offending, estimates, strict=True):
            path, tokens = paths[row, : lengths[row]], scores[row, : lengths[row]]
            exact = search(tokens, backward, self._bio, self._roles, self._max_steps)
            path[:] = exact or self._repair(path.tolist(), tokens)
        return paths

    def _shift_outside(self, scores: np.ndarray, delta: float) -> np.ndarray:
        if not -1 <= delta <= 1:
            raise ValueError(f"delta must lie between -1 and 1, found {delta}")
        if not delta:
            return scores
        outside = scores[..., self._outside]
        shifted = np.log(np.maximum(np.exp(outside) + delta, np.finfo(scores.dtype).tiny))
        scores = scores.copy()
        scores[..., self._outside] = np.where(np.isneginf(outside), outside, shifted)
        return scores

    @np.errstate(invalid="ignore")  # a span of forbidden tags gains -inf - -inf
    def _repair(self, path: list[int], scores: np.ndarray) -> list[int]:
        """Turns offending spans into `O`. Of a repeated role, the span that gains most stays."""
        gains = (scores[range(len(path)), path] - scores[:, self._outside]).tolist()
        starts = [t for t, tag in enumerate(path) if not self.tags[tag].startswith("I-")]
        end_of = dict(zip(starts, [*starts[1:], len(path)], strict=True))

        def remove(start: int) -> None:
            path[start : end_of[start]] = [self._outside] * (end_of[start] - start)

        taken = 0
        for start in sorted(starts, key=lambda t: -sum(gains[t : end_of[t]])):
            role = self._roles.excludes[path[start]]
            if taken & role:
                remove(start)
            taken |= role
        while (offence := self._roles.first_offence(path)) is not None:
            remove(offence)
        return path
