"""Each language's way to find words."""

import re
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from advsrl.annotation import Span
from advsrl.text import english

# spaCy keeps every distinct word for good, so a long job gets a new tokenizer now and then.
_MOST_REMEMBERED = 50_000


@cache
def tokenizer(language: str) -> Callable[[str], list[Span]]:
    """A function from a text with straight quotes to the characters of each word."""
    return (
        english.word_spans
        if re.split("[-_]", language)[0] in ("en", "eng")
        else _SpacyRules(language)
    )


class _SpacyRules:
    """spaCy's rules for a language, which need no trained pipeline."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._tokenize: Any = None
        self._lock = threading.Lock()  # spaCy's tokenizer changes its caches as it goes

    def __call__(self, text: str) -> list[Span]:
        with self._lock:
            self._tokenize = self._tokenize or self._load()
            doc = self._tokenize(text)
            if len(doc.vocab) > _MOST_REMEMBERED:
                self._tokenize = None
            return [(token.idx, token.idx + len(token)) for token in doc if not token.is_space]

    def _load(self) -> Any:
        import spacy

        rules: Any = spacy.blank(self._language).tokenizer
        if isinstance(rules, spacy.tokenizer.Tokenizer):
            is_word = rules.token_match or (lambda text: False)
            rules.token_match = lambda text: len(text) > english.MOST_UNBROKEN or is_word(text)
        return rules
