"""From raw text to words and sentences."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING
from unicodedata import is_normalized

from advsrl.annotation import MAX_WORDS, Sentence, Span
from advsrl.lexicon import straighten
from advsrl.text.hyphens import line_breaks_in_words
from advsrl.text.lines import layout
from advsrl.text.markup import inline_marks, with_plain_spaces
from advsrl.text.stops import sentence_ends
from advsrl.text.stretches import stretches
from advsrl.text.tokenizers import tokenizer

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

MAX_TEXT = 1_000_000
"""The most characters in one request."""

_LETTER = re.compile(r"\S[\u0300-\u036f]*|\s")  # with the accents that follow it


class TextSplitter:
    """Finds the words and sentences of `language`. Threads may share one."""

    def __init__(self, language: str) -> None:
        self._language = language

    def sentence(self, text: str) -> Sentence:
        """All of `text` as one sentence."""
        _check_size(text)
        prose = _Prose(text)
        return prose.sentence(tokenizer(self._language)(prose.straight), 0)

    def sentences(self, text: str, offset: int = 0) -> list[Sentence]:
        """`offset` is where `text` starts in its document, and is added to all offsets."""
        _check_size(text)
        found = []
        for start, stretch in stretches([text]):
            prose = _Prose(stretch)
            spans = tokenizer(self._language)(prose.straight)
            found += [prose.sentence(spans[a:b], offset + start) for a, b in prose.split(spans)]
        return found


def sentence_tokens(doc: Doc) -> list[list[Token]]:
    """Each sentence's words. If `doc` has no sentences yet, they are found as in raw text."""
    if doc.has_annotation("SENT_START"):
        return [words for span in doc.sents if (words := [t for t in span if not t.is_space])]
    prose = _Prose(doc.text)
    tokens, spans = [], []
    for token in doc:
        start, end = prose.place(token.idx), prose.place(token.idx + len(token))
        if prose.straight[start:end].strip():
            tokens.append(token)
            spans.append((start, end))
    return [tokens[first:last] for first, last in prose.split(spans)]


def _check_size(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise ValueError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT:,}")


class _Prose:
    """A text without its markup and with its broken words mended, and the way back to the text."""

    def __init__(self, text: str) -> None:
        self._text = text
        plain = with_plain_spaces(text)
        self._line_starts, marks = layout(plain)
        plain = _blanked(plain, marks)
        self._plain, self._kept = _without(
            plain, [*inline_marks(plain), *line_breaks_in_words(plain)]
        )
        self.straight, self._letters = _straightened(self._plain)

    def place(self, position: int) -> int:
        """Where a position in the user's text lies in `straight`."""
        return bisect_left(self._letters, bisect_left(self._kept, position))

    def split(self, spans: Sequence[Span]) -> Iterator[Span]:
        """The range of each sentence among the words `spans`."""
        ends = {0, len(spans)}
        ends.update(bisect_left(spans, (self.place(start),)) for start in self._line_starts)
        for first, last in pairwise(sorted(ends)):
            ends.update(sentence_ends(self.straight, spans, first, last))
        for first, last in pairwise(sorted(ends)):
            while last - first > MAX_WORDS:
                cut = self._best_cut(spans, first)
                yield first, cut
                first = cut
            yield first, last

    def _best_cut(self, spans: Sequence[Span], first: int) -> int:
        """The last line end that keeps a sentence within the limit, or else the best pause."""

        def merit(n: int) -> tuple[bool, ...]:
            (start, end), following = spans[n - 1], spans[n][0]
            word, gap = self.straight[start:end], self.straight[end:following]
            is_late = n - first > MAX_WORDS // 2
            return "\n" in gap or "\r" in gap, is_late, bool(gap), word in ";:", word == ","

        return max(range(first + MAX_WORDS, first, -1), key=merit)

    def sentence(self, spans: Sequence[Span], offset: int) -> Sentence:
        if not spans:
            return Sentence((), text="", offsets=())
        plain, kept, letters = self._plain, self._kept, self._letters
        if not isinstance(letters, range):
            spans = [(letters[start], letters[end]) for start, end in spans]
        words = tuple([plain[start:end] for start, end in spans])
        if not isinstance(kept, range):
            spans = [(kept[start], kept[end - 1] + 1) for start, end in spans]
        offsets = tuple([(start + offset, end + offset) for start, end in spans])
        return Sentence(words, text=self._text[spans[0][0] : spans[-1][1]], offsets=offsets)


def _blanked(text: str, spans: Sequence[Span]) -> str:
    """`text` with spaces in the place of `spans`, which are in order."""
    parts, done = [], 0
    for start, end in spans:
        parts += [text[done:start], " " * (end - start)]
        done = end
    return "".join([*parts, text[done:]])


def _without(text: str, spans: Sequence[Span]) -> tuple[str, Sequence[int]]:
    """What `spans` leave of `text`, and the place in `text` of each character that is left."""
    if not spans:
        return text, range(len(text))
    parts, done = [], 0
    kept: list[int] = []
    for start, end in [*sorted(spans), (len(text), len(text))]:
        parts.append(text[done:start])
        kept += range(done, start)
        done = max(done, end)
    return "".join(parts), kept


def _straightened(text: str) -> tuple[str, Sequence[int]]:
    """`straighten`, letter by letter, with the place in `text` of each character and the end."""
    if is_normalized("NFC", text):
        return straighten(text), range(len(text) + 1)
    letters = [(match.start(), straighten(match[0])) for match in _LETTER.finditer(text)]
    kept = [(start, new if len(new) == 1 else text[start]) for start, new in letters]
    return "".join(new for _, new in kept), [*(start for start, _ in kept), len(text)]
