"""Viterbi for the whole batch, then A* for the sequences that break a role constraint."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from advsrl_plugin.bio import OUTSIDE
from advsrl_plugin.decoding.astar import search
from advsrl_plugin.decoding.constraints import Constraints, RoleAutomaton
from advsrl_plugin.decoding.forward_backward import marginals
from advsrl_plugin.decoding.spans import Spans, find_spans
from advsrl_plugin.decoding.viterbi import BioViterbi


class ConstrainedDecoder:
    """Finds the likeliest sequence of `tags` (`O`, `B-X`, `I-X`) that keeps the `constraints`.

    The result is exact unless A* needs over `max_steps` steps for a sequence, which takes scores
    that are nearly flat. Then the offending spans are removed from Viterbi's path instead.

    >>> decoder = ConstrainedDecoder(["O", "B-A0", "I-A0"])
    >>> probabilities = torch.tensor([[[0.1, 0.8, 0.1], [0.9, 0.05, 0.05], [0.4, 0.6, 0.0]]])
    >>> decoder.decode(probabilities.log())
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
        self._bio = BioViterbi(tags)
        self._roles = RoleAutomaton(tags, self.constraints)
        self._max_steps = max_steps

    def decode(
        self, log_probabilities: Tensor, mask: Tensor | None = None, delta: float = 0.0
    ) -> list[list[int]]:
        """Tag indices for each row of `log_probabilities` `(batch, tokens, tags)`.

        `-inf` forbids a tag. `delta` is added to P(O) (Marzinotto et al. 2019, section 3.2): above
        zero it favours precision, and below zero recall.
        """
        if mask is None:
            mask = log_probabilities.new_ones(log_probabilities.shape[:2], dtype=torch.bool)
        paths = self._paths(log_probabilities, mask, delta).tolist()
        return [path[:length] for path, length in zip(paths, mask.sum(1).tolist(), strict=True)]

    def spans(self, log_probabilities: Tensor, mask: Tensor, delta: float = 0.0) -> Spans:
        """The spans of what `decode` gives."""
        scores = log_probabilities.detach().float().masked_fill(~mask.unsqueeze(2), -torch.inf)
        paths = self._paths(scores, mask, delta)
        return find_spans(paths, scores.cpu().numpy(), self._bio.extension.numpy(), self._outside)

    def marginals(self, scores: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Those of a CRF over well-formed paths, and the log of its normaliser."""
        return marginals(scores, mask, self._bio)

    def _paths(self, log_probabilities: Tensor, mask: Tensor, delta: float) -> np.ndarray:
        """Shape: (batch, tokens), with `O` as padding."""
        scores = self._shift_outside(log_probabilities.detach().float(), delta)
        if not scores.numel():
            return np.zeros(mask.shape, int)
        best, backward = self._bio.decode(scores, mask)
        paths, lengths = best.masked_fill(~mask, self._outside).cpu().numpy(), mask.sum(1).tolist()
        for row in self._roles.suspects(paths):
            length = lengths[row]
            if self._roles.first_offence(path := paths[row, :length].tolist()) is not None:
                own, estimates = scores[row, :length].cpu(), backward[row, :length].cpu()
                exact = search(own, estimates, self._bio, self._roles, self._max_steps)
                paths[row, :length] = exact or self._repair(path, own)
        return paths

    def _shift_outside(self, scores: Tensor, delta: float) -> Tensor:
        if not -1 <= delta <= 1:
            raise ValueError(f"delta must lie between -1 and 1, found {delta}")
        if not delta:
            return scores
        outside = scores[..., self._outside]
        shifted = (outside.exp() + delta).clamp(min=torch.finfo(scores.dtype).tiny).log()
        scores = scores.clone()
        scores[..., self._outside] = torch.where(outside.isneginf(), outside, shifted)
        return scores

    def _repair(self, path: list[int], scores: Tensor) -> list[int]:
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
