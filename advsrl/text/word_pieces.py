"""From words to a transformer's word pieces."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from tokenizers import Tokenizer

from advsrl.lexicon import straighten

MAX_PIECES = 8
"""A longer word, such as a URL or a row of dashes, is read by its first pieces."""

TREEBANK_SPELLINGS = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": '"', "''": '"', "`": "'"},
}

# What running text has no space before, and what it has none after.
_CLOSES = re.compile(r"[.,;:!?)\]%]+|n't|'(s|m|d|re|ve|ll)", re.IGNORECASE)
_OPENS = ("(", "[", "{", "$", "\u00a3", "#")


class WordPieces:
    """Gives each word the pieces that it has in running text.

    # Parameters

    tokenizer : The text of a `tokenizer.json`.
    max_length : The most pieces that the transformer reads at once.
    unknown : The piece for a word that has no other.
    version : 1 is for models that were trained before 0.4.0. It reads treebank spellings as they
        stand, and leaves out the space before closing punctuation and clitics alone.
    """

    def __init__(self, tokenizer: str, max_length: int, unknown: int, version: int = 1) -> None:
        self._rules, self._unknown, self._version = tokenizer, unknown, version
        self._tokenizer = _tokenizer(tokenizer)
        added = json.loads(tokenizer)["added_tokens"]
        self._special = {token["id"] for token in added if token["special"]} - {unknown}
        self._before = self._tokenizer.encode("a", add_special_tokens=False).ids
        marked = self._tokenizer.encode("a").ids
        start = marked.index(self._before[0])
        self.prefix, self.suffix = marked[:start], marked[start + len(self._before) :]
        """The special pieces around a sequence."""
        self.max_pieces = max_length - len(self.prefix) - len(self.suffix)
        """How many pieces fit between them."""
        self._of_word = lru_cache(maxsize=50_000)(self._find_pieces)

    def __call__(self, words: Sequence[str]) -> list[list[int]]:
        """At least one piece for each word."""
        plain = list(map(straighten, words))
        if self._version == 1:
            return [self._of_word(word, not _CLOSES.fullmatch(word)) for word in plain]
        plain = [TREEBANK_SPELLINGS.get(word, word) for word in plain]
        return list(map(self._of_word, plain, _spaces_before(plain), strict=True))

    def _find_pieces(self, word: str, after_space: bool) -> list[int]:
        ids = self._encode(word[: 100 - after_space], after_space)
        if not self._special.isdisjoint(ids):  # a "[SEP]" or "</s>" in the text is text
            ids = self._encode(" ".join(word[:100]), after_space)
        return ids[:MAX_PIECES] or [self._unknown]

    def _encode(self, text: str, after_space: bool) -> list[int]:
        if self._version == 1:
            return self._tokenizer.encode(" " * after_space + text, add_special_tokens=False).ids
        if after_space:
            ids = self._tokenizer.encode("a " + text, add_special_tokens=False).ids
            return ids[len(self._before) :]
        return self._continuing.encode(text, add_special_tokens=False).ids

    @cached_property
    def _continuing(self) -> Any:
        """The tokenizer, without the space that some of them put before every text."""
        if not re.search(r'"Metaspace"|"Prepend"|"add_prefix_space": ?true', self._rules):
            return self._tokenizer
        rules = json.loads(self._rules, object_hook=_without_prefix)
        return _tokenizer(json.dumps(rules | {"decoder": None}))


def _tokenizer(rules: str) -> Any:
    """tokenizers 1 compiles before it encodes. With the `train` extra, caps hold it at 0.23."""
    tokenizer = Tokenizer.from_str(rules)
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _without_prefix(step: dict[str, Any]) -> dict[str, Any]:
    match step.get("type"):
        case "Metaspace":
            return {"type": "WhitespaceSplit"}
        case "ByteLevel":
            return {**step, "add_prefix_space": False}
        case "Prepend":
            return {**step, "prepend": ""}
    return step


def _spaces_before(words: Sequence[str]) -> Iterator[bool]:
    """Whether running text would have a space before each word.

    The words alone decide, so that raw text and a tokenised corpus get the same pieces.
    """
    in_quotes = joins_next = False
    for n, word in enumerate(words):
        inner = 0 < n < len(words) - 1
        if word == '"':
            joins_last = n > 0 and (in_quotes or not inner)
            in_quotes = opens = not joins_last
        elif word in ("-", "/"):
            joins_last = opens = (
                inner and words[n - 1][-1:].isalnum() and words[n + 1][:1].isalnum()
            )
        else:
            joins_last = (
                n > 0 and not word.isalpha() and bool(_CLOSES.fullmatch(word) or word == "}")
            )
            opens = word in _OPENS
        yield not (joins_last or joins_next)
        joins_next = opens
