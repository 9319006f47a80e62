"""From raw text to words and sentences."""

from collections.abc import Callable, Iterable
from functools import cache

import spacy
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Token

from advsrl_plugin.annotation import Sentence

MAX_TEXT = 1_000_000
"""The most characters in one request."""


class TextSplitter:
    """spaCy's rules for `language`, which need no trained pipeline."""

    def __init__(self, language: str) -> None:
        self._tokenizer = _tokenizer(language)
        self._sentencizer = Sentencizer()

    def sentence(self, text: str) -> Sentence:
        """All of `text` as one sentence."""
        return _sentence(text, self._tokenize(text))

    def sentences(self, text: str) -> list[Sentence]:
        """The sentences of `text`, which end at final punctuation and at blank lines."""
        groups: list[list[Token]] = [[]]
        for token in self._sentencizer(self._tokenize(text)):
            if token.is_sent_start or (token.is_space and token.text.count("\n") > 1):
                groups.append([])
            groups[-1].append(token)
        return [sentence for group in groups if (sentence := _sentence(text, group)).words]

    def _tokenize(self, text: str) -> Doc:
        if len(text) > MAX_TEXT:
            raise ValueError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT:,}")
        return self._tokenizer(text)


@cache
def _tokenizer(language: str) -> Callable[[str], Doc]:
    return spacy.blank(language).tokenizer


def _sentence(text: str, tokens: Iterable[Token]) -> Sentence:
    offsets = tuple((token.idx, token.idx + len(token)) for token in tokens if not token.is_space)
    words = tuple(text[start:end] for start, end in offsets)
    return Sentence(
        words, text=text[offsets[0][0] : offsets[-1][1]] if words else "", offsets=offsets
    )
