"""The CoNLL-2005 layouts: words, optional syntax and senses, targets, and a column a target."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path

from advsrl.annotation import Predicate, Sentence
from advsrl.errors import quote
from advsrl.formats.brackets import (
    format_brackets,
    format_targets,
    is_bracket_tag,
    read_brackets,
    read_target,
)
from advsrl.formats.columns import (
    Block,
    Column,
    format_block,
    predicates_by_word,
    read_blocks,
)
from advsrl.formats.coverage import unless_unannotated

UNKNOWN_WORD = "<no word>"
"""Stands for each word of a props file that has no words file. No column can hold it."""

# What stands between the word and the sense, by which columns are tags (t) and brackets (b).
_SYNTAX = {
    "": (),
    "t": ("pos",),
    "tb": ("pos", "parse"),
    "tbb": ("pos", "parse", "ne"),
    "tbbb": ("pos", "chunks", "clauses", "ne"),
    "tbbbb": ("pos", "chunks", "clauses", "parse", "ne"),
    "btbbb": ("ne", "pos", "chunks", "clauses", "parse"),
}
_LAYER_FILE = re.compile(r"(.+)\.(words|props|senses|ne|null|targets|synt\.\w+)(\.gz)?")
# A word may be # or start with it, so only these forms are comments.
_COMMENT = re.compile(r"# [\w.]+( id)?( =|:)\s|# new(doc|par)$|#(begin|end) document(\s*$| \()")
_SAMPLED_SENTENCES = 50


@dataclass(frozen=True)
class _Layout:
    target: int
    has_senses: bool = False
    syntax: Sequence[str] = ()


def select(files: Sequence[Path]) -> list[Path]:
    """Lets the props file stand for all the parallel files of a section of the release."""
    return list(dict.fromkeys(_layer(file, "props") or file for file in files))


def layers(path: Path) -> list[Path]:
    """The other files that reading the props file `path` may open."""
    return [file for name in ("words", "senses") if (file := _layer(path, name))]


def read(path: Path, require_words: bool = True, encoding: str = "utf-8") -> Iterator[Sentence]:
    """The sentences of a pasted file, or of a props file and the words and senses beside it."""
    yield from unless_unannotated(_read(path, require_words, encoding))


def _read(path: Path, require_words: bool, encoding: str) -> Iterator[Sentence]:
    blocks = read_blocks(path, encoding, comment=_COMMENT)
    sample = list(islice(blocks, _SAMPLED_SENTENCES))
    if not sample:
        return
    layout = _find_layout(sample)
    blocks = chain(sample, blocks)
    if layout.target > 0:
        yield from (_sentence(block, layout, block.columns[0]) for block in blocks)
    elif _layer(path, "words"):
        yield from _read_layers(blocks, path, encoding)
    else:
        for block in blocks:
            sentence = _sentence(block, layout, [UNKNOWN_WORD] * len(block.lines))
            if require_words:
                raise block.error(
                    "this props file has no words: paste them in as the first column, or put "
                    "NAME.words beside NAME.props"
                )
            yield sentence


def _layer(path: Path, layer: str) -> Path | None:
    """The file with another layer of the same section, in the same folder or in its own."""
    if match := _LAYER_FILE.fullmatch(path.name):
        for folder in (path.parent, path.absolute().parent.parent / layer):
            for suffix in ("", ".gz"):
                if (file := folder / f"{match[1]}.{layer}{suffix}").is_file():
                    return file.resolve()
    return None


def _read_layers(blocks: Iterator[Block], path: Path, encoding: str) -> Iterator[Sentence]:
    files = layers(path)
    for props, *others in zip_longest(blocks, *(read_blocks(file, encoding) for file in files)):
        for file, layer in zip(files, others, strict=True):
            if props is None:
                if layer is not None:
                    raise layer.error(f"{path} ends before this sentence")
            elif layer is None:
                raise props.error(f"{file} ends before this sentence")
            elif len(layer.lines) != len(props.lines) or len(layer.columns) != 1:
                raise layer.error(
                    f"expected one column of {len(props.lines)} lines, as {props.place} "
                    f"has, found {len(layer.columns)} of {len(layer.lines)}"
                )
        yield _sentence(props, _Layout(0), *(layer.columns[0] for layer in others))


def _find_layout(sample: Sequence[Block]) -> _Layout:
    """The target column is the last that is not made of Start-End tags."""
    signatures = [_signature(block) for block in sample]
    [(kinds, _)] = Counter(signatures).most_common(1)
    sample = [
        block for block, signature in zip(sample, signatures, strict=True) if signature == kinds
    ]
    target = len(kinds) - 1
    has_senses = False
    if target >= 2 and kinds[target - 1] == "t":
        pairs = (p for b in sample for p in zip(*b.columns[target - 1 : target + 1], strict=True))
        has_senses = _mostly([sense == "-" for sense, lemma in pairs if lemma == "-"])
    syntax = _SYNTAX.get(kinds[1 : target - has_senses])
    if syntax is None:
        row = " ".join(column[0] for column in sample[0].columns)
        raise sample[0].error(
            "not a CoNLL-2005 file: expected a word, optional syntax and sense, a target and "
            f"Start-End columns, found {quote(row)}"
        )
    return _Layout(target, has_senses, syntax)


def _signature(block: Block) -> str:
    """Which columns are tags (t) and which brackets (b), up to the last that is tags."""
    bracketed = (_mostly(list(map(is_bracket_tag, column))) for column in block.columns[1:])
    return "t" + "".join("b" if brackets else "t" for brackets in bracketed).rstrip("b")


def _mostly(truths: Sequence[bool]) -> bool:
    return 2 * sum(truths) >= len(truths)


def _sentence(
    block: Block, layout: _Layout, words: Column, senses: Column | None = None
) -> Sentence:
    columns = block.columns
    if len(columns) <= layout.target:
        raise block.error(f"expected targets in column {layout.target + 1}, as in earlier lines")
    lemmas = columns[layout.target]
    positions = [row for row, lemma in enumerate(lemmas) if lemma != "-"]
    if len(positions) != len(columns) - layout.target - 1:
        raise block.error(
            f"column {layout.target + 1} marks {len(positions)} targets, but "
            f"{len(columns) - layout.target - 1} argument columns follow it; "
            "CoNLL-2005 has one for each target"
        )
    if layout.has_senses:
        senses = columns[layout.target - 1]
    predicates = tuple(
        Predicate.from_parts(
            ((row, row + 1),),
            *read_target(lemmas[row], senses[row] if senses else "-"),
            read_brackets(block, column),
        )
        for column, row in enumerate(positions, layout.target + 1)
    )
    features = {
        name: tuple(column)
        for name, column in zip(layout.syntax, columns[1:], strict=False)
        if set(column) != {_placeholder(name)}
    }
    return Sentence(tuple(words), predicates, features=features, place=block.place)


def _placeholder(feature: str) -> str:
    return "-" if feature == "pos" else "*"


def write(sentence: Sentence) -> str:
    """The official pasted layout: word, POS, parse, named entity, sense, target, arguments."""
    length = len(sentence.words)
    syntax = (sentence.features.get(name, [_placeholder(name)] * length) for name in _SYNTAX["tbb"])
    return format_block([sentence.words, *syntax, *format_targets(sentence), *_arguments(sentence)])


def write_props(sentence: Sentence) -> str:
    """Targets and arguments alone, which is what `srl-eval.pl` reads."""
    return format_block([format_targets(sentence)[1], *_arguments(sentence)])


def _arguments(sentence: Sentence) -> list[list[str]]:
    predicates = predicates_by_word(sentence).values()
    return [format_brackets(predicate.parts(), len(sentence.words)) for predicate in predicates]
