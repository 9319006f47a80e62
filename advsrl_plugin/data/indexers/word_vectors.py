"""The indexer that gives every word its pretrained vector."""

from collections.abc import Sequence

import numpy as np
import torch
from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary

from advsrl_plugin.data.indexers.fitted import FittedIndexer
from advsrl_plugin.data.vector_sources import VectorSource


@TokenIndexer.register("word_vectors")
class WordVectorIndexer(FittedIndexer):
    """Gives the `word_vectors` embedder each word's vector, and its lower-cased id in `namespace`.

    Unlike with the stock `Embedding`, a word that training never saw keeps its vector.
    """

    def __init__(
        self, vectors: VectorSource, namespace: str = "tokens", token_min_padding_length: int = 0
    ) -> None:
        super().__init__(token_min_padding_length)
        self._vectors = vectors
        self._namespace = namespace

    def fit(self, sentences: Sequence[Sequence[str]], vocab: Vocabulary) -> None:
        self._vectors.store(vocab)

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        counter[self._namespace][token.ensure_text().lower()] += 1

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        vector = self._vectors.table(vocabulary).vector
        words = [token.ensure_text() for token in tokens]
        return {
            "ids": [vocabulary.get_token_index(word.lower(), self._namespace) for word in words],
            "vectors": [vector(word) for word in words],
        }

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"ids": [], "vectors": []}

    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        length, padded_length = len(tokens["ids"]), padding_lengths["ids"]
        ids = np.zeros(padded_length, np.int64)
        vectors = np.zeros((padded_length, len(tokens["vectors"][0])), np.float32)
        ids[:length], vectors[:length] = tokens["ids"], tokens["vectors"]
        return {"ids": torch.from_numpy(ids), "vectors": torch.from_numpy(vectors)}
