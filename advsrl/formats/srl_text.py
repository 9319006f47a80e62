"""Plain text, however its lines are broken."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from advsrl.annotation import Sentence
from advsrl.errors import InputError, quote
from advsrl.formats.files import read_lines
from advsrl.text.splitter import TextSplitter
from advsrl.text.stretches import stretches

# A line of a JSON, XML, CoNLL-U, deep_srl, dependency or Start-End file.
_ANNOTATED = re.compile(
    r'\{\s*"|<\?xml|# ?(newdoc id =|sent_id =|begin document \()|.* \|\|\| [BOV]'
    r"|\d+\s.*\s_\s+_\s|.*\s\([A-Z][\w-]*\*\)?(\s|$)"
)
_CHECKED_LINES = 100


def read(path: Path, language: str = "en", encoding: str = "utf-8") -> Iterator[Sentence]:
    """The file's sentences, split as any raw text is, with offsets into the file's text."""
    splitter, number = TextSplitter(language), 1
    for offset, stretch in stretches(_plain_lines(path, encoding)):
        counted = 0
        for sentence in splitter.sentences(stretch, offset):
            assert sentence.offsets
            start = sentence.offsets[0][0] - offset
            number, counted = number + stretch.count("\n", counted, start), start
            yield replace(sentence, place=f"{path}:{number}")
        number += stretch.count("\n", counted)


def _plain_lines(path: Path, encoding: str) -> Iterator[str]:
    checked = 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        if checked < _CHECKED_LINES and not line.isspace():
            checked += 1
            if _ANNOTATED.match(line[:500]):
                cause = f"expected plain text, found an annotated corpus: {quote(line)}"
                raise InputError(cause, path, number)
        yield line


def write(sentence: Sentence) -> str:
    text = sentence.phrase(0, len(sentence.words))
    if "\n" in text and sentence.offsets:  # the words are whole where a line end broke the text's
        gaps = [" " * (end < start) for (_, end), (start, _) in pairwise(sentence.offsets)]
        text = "".join(word + gap for word, gap in zip(sentence.words, [*gaps, ""], strict=True))
    return " ".join(text.split()) + "\n"
