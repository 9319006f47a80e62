"""A vector for any word, from a table that needs no file."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from advsrl_plugin.data.attachments import Arrays


class VectorTable:
    """Rows of `matrix`, found by word in `rows` or by word piece with a `tokenizer` (its JSON).

    A word's vector is the mean of its rows. One that has none, even in lower case, is zero.
    """

    def __init__(
        self, matrix: np.ndarray, rows: dict[str, int] | None = None, tokenizer: str | None = None
    ) -> None:
        self._matrix = matrix.astype(np.float16, copy=False)
        self._rows = rows or {}
        self._tokenizer_json = tokenizer
        self._tokenizer = Tokenizer.from_str(tokenizer) if tokenizer else None
        self.dim: int = matrix.shape[1]
        self.vector = lru_cache(maxsize=100_000)(self._vector)

    def _vector(self, word: str) -> np.ndarray:
        if self._tokenizer:
            # The space makes byte-level tokenizers take the word as one that starts a word.
            rows = self._tokenizer.encode(" " + word, add_special_tokens=False).ids
        else:
            rows = [self._rows[form] for form in (word, word.lower()) if form in self._rows][:1]
        return self._matrix[rows].sum(axis=0, dtype=np.float32) / np.float32(max(len(rows), 1))

    def mean(self, words: Sequence[str]) -> np.ndarray:
        """The mean of the words' vectors."""
        vectors = [self.vector(word) for word in words] or [self.vector("")]
        return np.mean(vectors, axis=0)

    def to_arrays(self) -> dict[str, Any]:
        keys = json.dumps({"rows": self._rows, "tokenizer": self._tokenizer_json})
        return {"matrix": self._matrix, "keys": np.frombuffer(keys.encode(), np.uint8)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> VectorTable:
        return cls(arrays["matrix"], **json.loads(arrays["keys"].tobytes()))
