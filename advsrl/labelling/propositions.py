"""A batch of sentences, seen as one row for each predicate."""

from collections.abc import Iterator, Sequence
from math import inf

import numpy as np

from advsrl.annotation import MAX_WORDS, Predicate, Sentence
from advsrl.batching import within_budget
from advsrl.lexicon import form_of

type Row = tuple[int, Predicate, range]
"""The number of a sentence in its batch, one of its predicates, and the words that are read."""


class Propositions:
    """Predicates with the words that they are labelled on. There is at least one."""

    def __init__(self, rows: Sequence[Row], batch: Sequence[Sentence]) -> None:
        self.sentence_ids = [n for n, _, _ in rows]
        self.sentences = [batch[n] for n in self.sentence_ids]
        self.predicates = [predicate for _, predicate, _ in rows]
        self.forms = [form_of(batch[n], predicate) for n, predicate, _ in rows]
        self.starts = np.array([window.start for _, _, window in rows])
        """The word of its sentence that each row starts with."""
        self.lengths = np.array([len(window) for _, _, window in rows])
        # Shape of both: (propositions, tokens)
        self.mask = np.arange(self.lengths.max()) < self.lengths[:, None]
        self.targets = np.zeros_like(self.mask)
        for target, (_, predicate, window) in zip(self.targets, rows, strict=True):
            for start, end in predicate.target:
                target[start - window.start : end - window.start] = True

    @classmethod
    def split(
        cls, batch: Sequence[Sentence], max_tokens: float = inf, reach: int = MAX_WORDS
    ) -> Iterator[Propositions]:
        """All predicates of `batch`, in order, in groups of at most `max_tokens` tokens.

        A row has the words that lie within `reach` of its target.
        """
        rows = [
            (n, p, range(max(p.position - reach, 0), min(p.target[-1][1] + reach, len(s.words))))
            for n, s in enumerate(batch)
            for p in s.predicates or ()
        ]
        lengths = [len(window) for _, _, window in rows]
        for group in within_budget(range(len(rows)), lengths, max_tokens):
            yield cls([rows[index] for index in group], batch)

    def arrays(self, longest: int) -> dict[str, np.ndarray]:
        """What a network needs, if every sentence of the batch is padded to `longest` words."""
        firsts = np.array(self.sentence_ids) * longest + self.starts
        sizes = self.targets.sum(axis=1, keepdims=True)
        in_target = np.arange(sizes.max()) < sizes
        target_tokens = np.zeros(in_target.shape, np.int64)
        target_tokens[in_target] = self.targets.nonzero()[1]
        return {
            # Shape of these three: (propositions, tokens)
            "word_indices": firsts[:, None] + np.arange(self.mask.shape[1]) * self.mask,
            "mask": self.mask,
            "targets": self.targets,
            # Shape of these two: (propositions, the most words in a target)
            "target_tokens": target_tokens,
            "target_weights": (in_target / sizes).astype(np.float32),
        }
