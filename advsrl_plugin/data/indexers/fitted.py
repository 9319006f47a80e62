"""Indexers that learn from whole training sentences."""

from collections.abc import Sequence

from allennlp.data import TokenIndexer, Vocabulary


class FittedIndexer(TokenIndexer):
    """The `fitted` vocabulary calls `fit` once. What is learnt goes into the vocabulary."""

    def fit(self, sentences: Sequence[Sequence[str]], vocab: Vocabulary) -> None:
        raise NotImplementedError
