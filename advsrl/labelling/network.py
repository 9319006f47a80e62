"""The seam between a `Labeller` and the matrix products, which have a torch and an ONNX form."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from advsrl.annotation import Sentence
from advsrl.labelling.propositions import Propositions


class Scores(NamedTuple):
    """Logits with a row for each proposition. A model may lack all but the tags."""

    tags: np.ndarray | Callable[[np.ndarray], np.ndarray]
    """(propositions, tokens, tags). For frames, a function that gives them for the frames' ids."""
    heads: np.ndarray | None = None
    """(propositions, tokens): for being the head word of the argument around the token."""
    lemma_rules: np.ndarray | None = None
    sense_labels: np.ndarray | None = None
    sense_pairs: np.ndarray | None = None
    """What each pair of a lemma and a sense label adds to that label's score."""
    kinds: np.ndarray | None = None


class Network(Protocol):
    threads: int
    """How many batches may run at once."""
    max_tokens: int
    """The most tokens of propositions to `score` at once."""

    def prepare(self, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        """The sentences with the features that the network reads, or else a `ValueError`."""

    def batches(self, sentences: Sequence[Sentence]) -> Iterable[list[int]]:
        """The indices of the sentences to `encode` together."""

    def encode(self, batch: Sequence[Sentence], detect: bool) -> tuple[Any, np.ndarray | None]:
        """The words' features. With `detect`, also any logits that it has for targets' tags."""

    def score(self, features: Any, propositions: Propositions) -> Scores: ...
