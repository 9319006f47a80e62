"""The files of He et al.'s deep_srl: `index words ||| tags`, one line for each predicate."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from advsrl_plugin.annotation import Predicate, Sentence
from advsrl_plugin.bio import first_stray, flatten, tags_of, to_pieces
from advsrl_plugin.errors import InputError, quote
from advsrl_plugin.formats.columns import check_cells, predicates_by_word, split_cells
from advsrl_plugin.formats.files import read_lines


def read(path: Path) -> Iterator[Sentence]:
    """Lines in a row are one sentence while they have the same words and other predicates.

    A line of a `propid` file, `words ||| O V O`, is a sentence whose predicates are only marked.
    """
    held = None
    for number, line in enumerate(read_lines(path), 1):
        if not (cells := split_cells(line)):
            continue
        try:
            sentence = _parse(cells, f"{path}:{number}")
        except ValueError as error:
            raise InputError(str(error), path, number) from None
        if held and _continues(held, sentence):
            held = replace(
                held, predicates=(*(held.predicates or ()), *(sentence.predicates or ()))
            )
        else:
            yield from [held] if held else []
            held = sentence
    yield from [held] if held else []


def _continues(held: Sentence, line: Sentence) -> bool:
    positions = [p.position for sentence in (held, line) for p in sentence.predicates or ()]
    same = held.words == line.words and held.is_labelled and line.is_labelled
    return same and len(set(positions)) == len(positions)


def _parse(cells: list[str], place: str) -> Sentence:
    if "|||" not in cells:
        raise ValueError(f"expected 'index words ||| tags', found {quote(' '.join(cells))}")
    cut = len(cells) - 1 - cells[::-1].index("|||")
    left, tags = cells[:cut], cells[cut + 1 :]
    if len(left) == len(tags) and set(tags) <= {"O", "V"}:
        marked = (Predicate(((n, n + 1),)) for n, tag in enumerate(tags) if tag == "V")
        return Sentence(tuple(left), tuple(marked), place=place)
    if len(left) != len(tags) + 1 or not left[0].isdecimal():
        found = f"{len(left)} fields before ||| and {len(tags)} after"
        raise ValueError(f"expected a predicate's index and a word for each tag, found {found}")
    if (stray := first_stray(tags)) is not None:
        raise ValueError(f"tag {stray}, {quote(tags[stray])}, is not well-formed BIO")
    target = ((int(left[0]), int(left[0]) + 1),)
    predicate = Predicate.from_pieces(target, None, None, to_pieces(tags))
    return Sentence(tuple(left[1:]), (predicate,), place=place)


def write(sentence: Sentence) -> str:
    """A sentence without predicates has no line."""
    lines = []
    for position, predicate in predicates_by_word(sentence).items():
        if flatten(pieces := predicate.pieces(), join=False) != pieces:
            raise ValueError("tags cannot hold arguments that overlap")
        cells = [str(position), *sentence.words, "|||", *tags_of(pieces, len(sentence.words))]
        lines.append(" ".join(check_cells(cells)) + "\n")
    return "".join(lines)
