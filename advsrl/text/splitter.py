"""From raw text to words and sentences."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from unicodedata import is_normalized

import spacy
from spacy.pipeline import Sentencizer
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Token

from advsrl.annotation import Sentence
from advsrl.lexicon import straighten
from advsrl.text.treebank_rules import follow_treebank

MAX_TEXT = 1_000_000
"""The most characters in one request."""

_STOPS = re.escape("".join(Sentencizer.default_punct_chars))
_STOP = re.compile(f"[{_STOPS}\u2026]+")
_FIRM = re.compile(f"(?![.][.])[{_STOPS}]+")
_LETTER = re.compile(r"\S[\u0300-\u036f]*|\s")  # with the accents that follow it
# More characters without a space are one word: spaCy's time grows with the square of their number.
_MOST_UNBROKEN = 200
# spaCy keeps every distinct word for good, so a long job gets a new tokenizer now and then.
_MOST_REMEMBERED = 50_000


class TextSplitter:
    """spaCy's rules for `language`, which need no trained pipeline."""

    def __init__(self, language: str) -> None:
        self._language = language

    def sentence(self, text: str) -> Sentence:
        """All of `text` as one sentence."""
        doc, origins = self._tokenize(text)
        return _sentence(text, origins, (token for token in doc if not token.is_space))

    def sentences(self, text: str, offset: int = 0) -> list[Sentence]:
        """`offset` is where `text` starts in its document, and is added to all offsets."""
        doc, origins = self._tokenize(text)
        return [_sentence(text, origins, tokens, offset) for tokens in _split(doc)]

    def _tokenize(self, text: str) -> tuple[Doc, Sequence[int]]:
        """The tokens of the straightened `text`, and where each of its characters came from."""
        if len(text) > MAX_TEXT:
            raise ValueError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT:,}")
        straight, origins = _straightened(text)
        doc = _tokenizer(self._language)(straight.replace("\ufeff", " "))
        if len(doc.vocab) > _MOST_REMEMBERED:
            _tokenizer.cache_clear()
        return doc, origins


def _straightened(text: str) -> tuple[str, Sequence[int]]:
    """`straighten`, letter by letter, with the place in `text` of each character and the end."""
    if is_normalized("NFC", text):
        return straighten(text), range(len(text) + 1)
    letters = [(match.start(), straighten(match[0])) for match in _LETTER.finditer(text)]
    kept = [(start, new if len(new) == 1 else text[start]) for start, new in letters]
    return "".join(new for _, new in kept), [*(start for start, _ in kept), len(text)]


def sentence_tokens(doc: Doc) -> list[list[Token]]:
    """Each sentence's words. If `doc` has no sentences yet, they are found as in raw text."""
    if not doc.has_annotation("SENT_START"):
        return list(_split(doc))
    return [words for span in doc.sents if (words := [t for t in span if not t.is_space])]


def _split(doc: Doc) -> Iterator[list[Token]]:
    """A sentence ends at a blank line, and after final punctuation and whatever closes on it."""
    words: list[Token] = []
    stopped = False
    for token in doc:
        if token.is_space:
            ends = token.text.count("\n") > 1
        else:
            closes = stopped and _closes(token, words[-1])
            # Lower case goes on after a closing quote or an ellipsis: "Why?" she asked.
            goes_on = stopped and token.text[0].islower() and not _FIRM.fullmatch(words[-1].text)
            ends = stopped and not closes and not goes_on
            stopped = closes or bool(_STOP.fullmatch(token.text))
        if ends and words:
            yield words
            words, stopped = [], stopped and not token.is_space
        if not token.is_space:
            words.append(token)
    if words:
        yield words


def _closes(token: Token, before: Token) -> bool:
    touches = before.idx + len(before) == token.idx
    return token.is_punct and (touches or token.text in "\u00bb)]!?.,;")


@cache
def _tokenizer(language: str) -> Callable[[str], Doc]:
    pipeline = spacy.blank(language)
    if pipeline.lang == "en":
        follow_treebank(pipeline)
    if isinstance(tokenizer := pipeline.tokenizer, Tokenizer):
        is_word = tokenizer.token_match or (lambda text: False)
        tokenizer.token_match = lambda text: len(text) > _MOST_UNBROKEN or is_word(text)
    return tokenizer


def _sentence(
    text: str, origins: Sequence[int], tokens: Iterable[Token], offset: int = 0
) -> Sentence:
    offsets = tuple((origins[token.idx], origins[token.idx + len(token)]) for token in tokens)
    words = tuple(text[start:end] for start, end in offsets)
    written = text[offsets[0][0] : offsets[-1][1]] if words else ""
    shifted = tuple((start + offset, end + offset) for start, end in offsets)
    return Sentence(words, text=written, offsets=shifted)
