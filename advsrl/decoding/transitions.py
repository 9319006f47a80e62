"""Which BIO tag may follow which."""

from collections.abc import Sequence

import numpy as np


class BioTransitions:
    """After any tag comes either a tag that opens (`O`, `B-X`) or the one `I-X` that extends it.

    So a step of any search takes time linear in the number of tags, and not quadratic.
    """

    def __init__(self, tags: Sequence[str]) -> None:
        index = {tag: n for n, tag in enumerate(tags)}
        self.is_inside = np.array([tag.startswith("I-") for tag in tags])
        self.openers = np.flatnonzero(~self.is_inside)
        # A tag that nothing extends points at itself. It is an opener, so that changes nothing.
        self.extension = np.array([index.get("I-" + tag[2:], n) for n, tag in enumerate(tags)])

    def are_kept(self, paths: np.ndarray) -> np.ndarray:
        """Whether each row of `paths` (batch, tokens) is well-formed."""
        stray = self.is_inside[paths]
        stray[:, 1:] &= paths[:, 1:] != self.extension[paths[:, :-1]]
        return ~stray.any(axis=1)
