"""Plain text: a sentence or a paragraph on each line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from advsrl.annotation import Sentence
from advsrl.errors import InputError, quote
from advsrl.formats.files import read_lines
from advsrl.text.splitter import TextSplitter

# A line of a JSON, XML, CoNLL-U, deep_srl, dependency or Start-End file.
_ANNOTATED = re.compile(
    r'\{\s*"|<\?xml|# ?(newdoc id =|sent_id =|begin document \()|.* \|\|\| [BOV]'
    r"|\d+\s.*\s_\s+_\s|.*\s\([A-Z][\w-]*\*\)?(\s|$)"
)
_CHECKED_LINES = 100


def read(path: Path, language: str = "en") -> Iterator[Sentence]:
    """Each line's sentences, split as the predictor splits raw text, with offsets into the line."""
    splitter = TextSplitter(language)
    lines = (
        (number, line) for number, line in enumerate(read_lines(path), 1) if not line.isspace()
    )
    for count, (number, line) in enumerate(lines):
        try:
            if count < _CHECKED_LINES and _ANNOTATED.match(line[:500]):
                raise ValueError(f"expected plain text, found an annotated corpus: {quote(line)}")
            sentences = splitter.sentences(line)
        except ValueError as error:
            raise InputError(str(error), path, number) from None
        yield from (replace(sentence, place=f"{path}:{number}") for sentence in sentences)


def write(sentence: Sentence) -> str:
    return " ".join(sentence.phrase(0, len(sentence.words)).split()) + "\n"
