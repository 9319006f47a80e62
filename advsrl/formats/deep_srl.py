"""The files of He et al.'s deep_srl: `index words ||| tags`, one line for each predicate."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from advsrl.annotation import MAX_WORDS, Predicate, Sentence
from advsrl.bio import flatten, tags_of, to_parts
from advsrl.errors import InputError, quote
from advsrl.formats.columns import check_cells, predicates_by_word, split_cells
from advsrl.formats.files import read_lines


def read(path: Path, encoding: str = "utf-8") -> Iterator[Sentence]:
    """Lines in a row are one sentence while they have the same words and other predicates.

    A line of a `propid` file, `words ||| O V O`, is a sentence whose predicates are only marked.
    """
    held: _Draft | None = None
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not (cells := split_cells(line)) or (line[0] == "#" and "|||" not in cells):
            continue
        try:
            words, predicates = _parse(cells)
        except ValueError as error:
            raise InputError(str(error), path, number) from None
        if held and _continues(held, words, predicates):
            held.predicates.extend(predicates)
        else:
            yield from [held.sentence()] if held else []
            held = _Draft(words, predicates, f"{path}:{number}")
    yield from [held.sentence()] if held else []


class _Draft(NamedTuple):
    words: list[str]
    predicates: list[Predicate]
    place: str

    def sentence(self) -> Sentence:
        return Sentence(tuple(self.words), tuple(self.predicates), place=self.place)


def _continues(held: _Draft, words: list[str], predicates: list[Predicate]) -> bool:
    if held.words != words or not (held.predicates and predicates):
        return False
    new = predicates[0]
    labelled = new.arguments is not None and held.predicates[0].arguments is not None
    return labelled and all(earlier.target != new.target for earlier in held.predicates)


def _parse(cells: list[str]) -> tuple[list[str], list[Predicate]]:
    if "|||" not in cells:
        raise ValueError(f"expected 'index words ||| tags', found {quote(' '.join(cells))}")
    cut = len(cells) - 1 - cells[::-1].index("|||")
    left, tags = cells[:cut], cells[cut + 1 :]
    if len(tags) > MAX_WORDS:
        raise ValueError(f"the sentence has {len(tags)} words, and the limit is {MAX_WORDS}")
    if tags and len(left) == len(tags) and set(tags) <= {"O", "V"}:
        return left, [Predicate(((n, n + 1),)) for n, tag in enumerate(tags) if tag == "V"]
    if len(left) != len(tags) + 1 or not left[0].isdecimal():
        found = f"{len(left)} fields before ||| and {len(tags)} after"
        raise ValueError(f"expected a predicate's index and a word for each tag, found {found}")
    if (index := int(left[0])) >= len(tags):
        raise ValueError(f"the predicate's index {index} is out of range: {len(tags)} words")
    parts = to_parts(tags)
    if not all(part.role for part in parts):
        raise ValueError(f"a tag has an empty role: {quote(' '.join(tags))}")
    return left[1:], [Predicate.from_parts(((index, index + 1),), None, None, parts)]


def write(sentence: Sentence) -> str:
    """A sentence without predicates has no line."""
    lines = []
    for position, predicate in predicates_by_word(sentence).items():
        if flatten(parts := predicate.parts(), join=False) != parts:
            raise ValueError("tags cannot hold arguments that overlap")
        cells = [str(position), *sentence.words, "|||", *tags_of(parts, len(sentence.words))]
        lines.append(" ".join(check_cells(cells)) + "\n")
    return "".join(lines)
