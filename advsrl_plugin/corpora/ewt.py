"""PropBank's annotation of the English Web Treebank, joined to the words of its UD release."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from advsrl.annotation import Argument, Predicate, Sentence
from advsrl.formats import conllu_srl
from advsrl.formats.brackets import read_brackets
from advsrl.formats.columns import Block, read_blocks
from advsrl.formats.files import read_lines
from advsrl.roles import short_role
from advsrl_plugin.corpora.sources import Source

PROPBANK = Source(
    "propbank/propbank-release",
    "4abade0b53ce4a181e1d98b3518101c1a44d395a",
    r"data/google/ewt/.*\.gold_skel|docs/evaluation/ewt\.\w+\.txt",
)
# Release 2.7: later ones split some sentences into other words than PropBank has.
TREEBANK = Source(
    "UniversalDependencies/UD_English-EWT",
    "458b69f3824b6490322a8e2f8fd020dd8bd74be7",
    r"not-to-release/sources/.*\.conllu",
)

CREDIT = f"""\
This corpus is an adaptation of two sources, and like them is under CC BY-SA 4.0:
https://creativecommons.org/licenses/by-sa/4.0/

Roles, senses, tags and brackets: the PropBank project, University of Colorado Boulder, on the
trees of the English Web Treebank by Bies, Mott, Warner and Kulick (LDC2012T13).
Cite Pradhan et al. 2022, "PropBank Comes of Age".
{PROPBANK.url}

Words, lemmas and dependencies: UD English EWT 2.7, annotations (c) The Board of Trustees of The
Leland Stanford Junior University. Parts of the texts may be (c) Google Inc., Yahoo! Inc., the
Trustees of the University of Pennsylvania or other authors.
Cite Silveira et al. 2014, "A Gold Standard Dependency Corpus for English".
{TREEBANK.url}
"""

SPLITS = ("train", "dev", "test")

_POS, _PARSE, _ROLESET, _FIRST_PROPOSITION = 4, 5, 7, 8
_MOST_DIFFERING_TAGS = 2


class Document(NamedTuple):
    split: str
    genre: str
    sentences: list[Sentence]
    dropped: int
    """Sentences that PropBank lacks, or has in other words."""


def listed(propbank: Mapping[str, Path]) -> list[tuple[str, PurePosixPath]]:
    """Each document's split and name, in the order of the split lists."""
    return [
        (split, PurePosixPath(name.removesuffix(".conllu")))
        for split in SPLITS
        for name in propbank[f"docs/evaluation/ewt.{split}.txt"].read_text("utf-8").split()
    ]


def join(
    split: str, name: PurePosixPath, propbank: Mapping[str, Path], treebank: Mapping[str, Path]
) -> Document:
    """Pairs sentences by position, and keeps those whose lengths and tags agree."""
    genre = name.parts[0]
    trees = list(_read_trees(treebank[f"not-to-release/sources/{genre}/{name.name}.conllu"]))
    skeleton = propbank.get(f"data/google/ewt/{name}.gold_skel")
    pairs = zip(trees, read_blocks(skeleton) if skeleton else (), strict=False)
    kept = [_annotated(tree, block, genre) for tree, block in pairs if _agree(tree, block)]
    return Document(split, genre, kept, len(trees) - len(kept))


def _read_trees(path: Path) -> Iterator[Sentence]:
    comments = (line.partition("# text = ") for line in read_lines(path))
    texts = (text.strip() for before, found, text in comments if found and not before)
    for tree, text in zip(conllu_srl.read(path), texts, strict=True):
        offsets, end = [], 0
        for word in tree.words:
            start = text.index(word, end)
            offsets.append((start, end := start + len(word)))
        yield replace(tree, text=text[:end], offsets=tuple(offsets))


def _agree(tree: Sentence, block: Block) -> bool:
    tags = tree.features["pos"], block.columns[_POS]
    differing = sum(ours != theirs for ours, theirs in zip(*tags, strict=False))
    return len(tree.words) == len(block.lines) and differing <= _MOST_DIFFERING_TAGS


def _annotated(tree: Sentence, block: Block, genre: str) -> Sentence:
    rolesets = [(row, name) for row, name in enumerate(block.columns[_ROLESET]) if name != "-"]
    predicates = tuple(
        Predicate.from_parts(
            ((row, row + 1),),
            roleset.rpartition(".")[0],
            roleset,
            (Argument(_short(p.role), p.start, p.end) for p in read_brackets(block, column)),
        )
        for column, (row, roleset) in enumerate(rolesets, _FIRST_PROPOSITION)
    )
    parse = list(block.columns[_PARSE])
    parse[0] = parse[0].removeprefix("(TOP")
    parse[-1] = parse[-1].removesuffix(")")
    features = {name: v for name, v in tree.features.items() if name not in ("deps", "misc")}
    features |= {"pos": tuple(block.columns[_POS]), "parse": tuple(parse)}
    return replace(tree, predicates=predicates, features=features, domain=genre, place=None)


def _short(role: str) -> str:
    return short_role(role.removesuffix("-DSP"))
