"""A transformer's tokenizer and configuration, kept in the vocabulary."""

import json
import re
from functools import lru_cache
from typing import Any

import numpy as np
from allennlp.data import Vocabulary
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer, PreTrainedConfig

from advsrl_plugin.domains.attachments import Arrays, attach, attached, is_attached

MAX_PIECES = 8
"""A longer word, such as a URL or a row of dashes, is read by its first pieces."""

_ATTACHMENT = "transformer"
# What running text has no space before. Byte-level tokenizers learnt these without one.
_GLUED = re.compile(r"[.,;:!?)\]%]+|n't|'(s|m|d|re|ve|ll)", re.IGNORECASE)


class WordPieces:
    """All of a pretrained transformer but its weights, which are among the model's."""

    def __init__(self, tokenizer: str, config: dict[str, Any], max_length: int, unknown: int):
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._config = config
        self._unknown = unknown
        added = json.loads(tokenizer)["added_tokens"]
        self._special = {token["id"] for token in added if token["special"]} - {unknown}
        masks = (token["id"] for token in added if token["content"] in ("[MASK]", "<mask>"))
        self.mask: int = next(masks, unknown)
        """What stands for a hidden piece."""
        marked = self._tokenizer.encode("a")
        start, end = marked.word_to_tokens(0) or (0, 0)
        self.prefix, self.suffix = marked.ids[:start], marked.ids[end:]
        """The special pieces around a sequence."""
        self.room = max_length - len(self.prefix) - len(self.suffix)
        """How many pieces fit between them."""
        self.of = lru_cache(maxsize=50_000)(self._of)

    def _of(self, word: str) -> list[int]:
        """At least one piece."""
        text = word if _GLUED.fullmatch(word) else " " + word
        ids = self._tokenizer.encode(text[:100], add_special_tokens=False).ids
        if not self._special.isdisjoint(ids):  # a "[SEP]" or "</s>" in the text is text
            ids = self._tokenizer.encode(" ".join(text[:100]), add_special_tokens=False).ids
        return ids[:MAX_PIECES] or [self._unknown]

    def config(self, **changes: Any) -> PreTrainedConfig:
        return AutoConfig.for_model(**self._config | changes)

    @staticmethod
    def store(model_name: str, vocab: Vocabulary) -> None:
        if is_attached(vocab, _ATTACHMENT):
            return
        tokenizer = AutoTokenizer.from_pretrained(model_name)
        config = AutoConfig.from_pretrained(model_name).to_dict()
        rules = json.loads(tokenizer.backend_tokenizer.to_str())
        # RoBERTa spends two positions on its padding.
        positions = config.get("max_position_embeddings", 514) - 2
        description = {
            "tokenizer": json.dumps(rules | {"padding": None, "truncation": None}),
            "config": {key: value for key, value in config.items() if key != "_name_or_path"},
            "max_length": min(tokenizer.model_max_length, positions, 512),
            "unknown": tokenizer.unk_token_id or 0,
        }
        attach(vocab, _ATTACHMENT, {"json": np.frombuffer(json.dumps(description).encode(), "B")})

    @staticmethod
    def stored(vocab: Vocabulary) -> WordPieces:
        return attached(vocab, _ATTACHMENT, _from_arrays)


def _from_arrays(arrays: Arrays) -> WordPieces:
    return WordPieces(**json.loads(arrays["json"].tobytes()))
