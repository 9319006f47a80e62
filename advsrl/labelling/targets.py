"""Finding the words that are predicates."""

from collections.abc import Sequence

import numpy as np

from advsrl.annotation import Predicate
from advsrl.decoding import ConstrainedDecoder, log_softmax
from advsrl.labelling.calibration import Calibration
from advsrl.lexicon import Lexicon, spelling

TARGET_TAGS = ("O", "B-target", "I-target")

_DECODER = ConstrainedDecoder(TARGET_TAGS)

type Found = list[tuple[Predicate, ...]]
"""Each sentence's predicates, with nothing but a target and a confidence."""


def tagged_targets(logits: np.ndarray, lengths: Sequence[int], calibration: Calibration) -> Found:
    """From `logits` (sentences, tokens, `TARGET_TAGS`)."""
    mask = np.arange(logits.shape[1]) < np.array(lengths)[:, None]
    spans = _DECODER.spans(log_softmax(logits), mask)
    columns = (spans.rows, spans.starts, spans.ends, calibration(spans.probabilities))
    found: list[list[Predicate]] = [[] for _ in lengths]
    for row, start, end, confidence in zip(*(c.tolist() for c in columns), strict=True):
        found[row].append(Predicate(((start, end),), confidence=confidence))
    return list(map(tuple, found))


class ListedTargets:
    """Takes every word of the lexicon as a candidate, for corpora that are annotated in part.

    These have no negative examples to train a tagger on. The sense classifier then tells which
    candidates evoke no frame.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._most_words = max((len(form.split()) for form in lexicon.forms), default=1)

    def __call__(self, words: Sequence[str]) -> tuple[Predicate, ...]:
        """The longest matches, from the left."""
        found, start = [], 0
        while start < len(words):
            ends = range(min(start + self._most_words, len(words)), start, -1)
            end = next((end for end in ends if self._is_listed(words[start:end])), None)
            if end is not None:
                found.append(Predicate(((start, end),), confidence=1.0))
            start = end or start + 1
        return tuple(found)

    def _is_listed(self, words: Sequence[str]) -> bool:
        form, lexicon = spelling(words), self._lexicon
        lemmas = (rule.apply(form) for rule in lexicon.common_rules.fitting(form, min_stem=4))
        return form in lexicon.forms or not lexicon.lemmas.isdisjoint(lemmas)
