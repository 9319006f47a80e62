"""The indexer that gives every word its word pieces."""

from collections.abc import Sequence

import numpy as np
import torch
from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary

from advsrl_plugin.data.indexers.fitted import FittedIndexer
from advsrl_plugin.data.pretrained import Pretrained


@TokenIndexer.register("transformer_words")
class WordPieceIndexer(FittedIndexer):
    """For the `transformer_words` embedder. `model_name` is on the hub, or a folder.

    It is read once, when the vocabulary is built. `revision` is a commit on the hub, by default
    the latest.
    """

    def __init__(
        self, model_name: str, token_min_padding_length: int = 0, revision: str | None = None
    ) -> None:
        super().__init__(token_min_padding_length)
        self._model_name, self._revision = model_name, revision

    def fit(self, sentences: Sequence[Sequence[str]], vocab: Vocabulary) -> None:
        Pretrained.store(self._model_name, vocab, self._revision)

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        pass

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        words = Pretrained.stored(vocabulary).pieces([token.ensure_text() for token in tokens])
        return {
            "pieces": [piece for word in words for piece in word],
            "counts": list(map(len, words)),
            "mask": [True] * len(words),
        }

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"pieces": [], "counts": [], "mask": []}

    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        tensors = {}
        for key, values in tokens.items():
            padded = np.zeros(padding_lengths[key], bool if key == "mask" else np.int64)
            padded[: len(values)] = values
            tensors[key] = torch.from_numpy(padded)
        return tensors
