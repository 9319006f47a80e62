"""The CoNLL-2009 layout: 12 columns of words and syntax, FILLPRED, PRED, and the APREDs.

Its forerunner, CoNLL-2008, is read too.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

from advsrl.annotation import Predicate, Sentence
from advsrl.errors import one_of, quote
from advsrl.formats.columns import (
    COMMENT,
    Block,
    Column,
    format_block,
    predicates_by_word,
    read_blocks,
)
from advsrl.formats.coverage import unless_unannotated
from advsrl.formats.dependency_columns import (
    EMPTY,
    check_ids,
    feature_column,
    format_roles,
    format_rolesets,
    given_lemma,
    read_features,
    read_roles,
    with_blank_features,
    word_ids,
)

_FEATURES = ("lemma", "pos", "morph", "head", "deprel")  # each has a gold column, then a P- one
_FILLPRED, _PRED = 12, 13


def read(path: Path, columns: str = "predicted", encoding: str = "utf-8") -> Iterator[Sentence]:
    """Features come from the `predicted` or the `gold` columns, and where blank from the others.

    A column that is not used and differs is kept too, as `gold_pos`, say, or `predicted_pos`.
    """
    use_gold = one_of(columns, ("predicted", "gold"), "columns") == "gold"
    return unless_unannotated(with_blank_features(_read(path, use_gold, encoding)))


def _read(path: Path, use_gold: bool, encoding: str) -> Iterator[Sentence]:
    for block in read_blocks(path, encoding, comment=COMMENT):
        if _is_conll2008(block):
            block = _from_conll2008(block)
        if len(block.columns) <= _FILLPRED:
            row = quote(" ".join(column[0] for column in block.columns))
            raise block.error(f"not a CoNLL-2009 file: expected 13 columns or more, found {row}")
        check_ids(block, "CoNLL-2009")
        words, features = tuple(block.columns[1]), _features(block, use_gold)
        yield Sentence(words, _predicates(block, features), features=features, place=block.place)


def _is_conll2008(block: Block) -> bool:
    """Columns 9 and 10 are HEAD and DEPREL there, and HEAD and PHEAD in CoNLL-2009."""
    columns = block.columns
    return len(columns) > 10 and columns[9][0][0].isalpha() and columns[8][0].isdecimal()


def _from_conll2008(block: Block) -> Block:
    """The words are the SPLIT_ ones: "Oslo-based" has three rows, and a FORM in the first only."""
    ids, form, lemma, pos, _, word, split_lemma, split_pos, head, deprel, *labels = block.columns

    def filled(column: Column, default: Column) -> Column:
        return tuple(b if a == "_" else a for a, b in zip(column, default, strict=True))

    blank = ("_",) * len(ids)
    words = filled(word, form)
    lemma = [x if w == f else "_" for x, w, f in zip(lemma, words, form, strict=True)]
    tags = [filled(lemma, split_lemma), split_lemma, filled(pos, split_pos), split_pos]
    syntax = [blank, blank, head, head, deprel, deprel]
    return block._replace(columns=[ids, words, *tags, *syntax, blank, *labels])


def _features(block: Block, use_gold: bool) -> dict[str, tuple[str, ...]]:
    gold = read_features(_FEATURES, block.columns[2:12:2])
    if block.columns[2:12:2] == block.columns[3:12:2]:
        return gold
    predicted = read_features(_FEATURES, block.columns[3:12:2])
    used, other, prefix = (
        (gold, predicted, "predicted_") if use_gold else (predicted, gold, "gold_")
    )
    features = {**other, **used}
    return features | {prefix + name: c for name, c in other.items() if c != features[name]}


def _predicates(block: Block, features: Mapping[str, Column]) -> tuple[Predicate, ...]:
    fill, *labels = block.columns[_FILLPRED:]
    if not {"Y", *EMPTY}.issuperset(fill):
        row = next(row for row, cell in enumerate(fill) if cell not in ("Y", *EMPTY))
        raise block.error(f"expected Y or _ in FILLPRED, column 13, found {quote(fill[row])}", row)
    senses, roles = (labels[0], labels[1:]) if labels else ((), ())
    rows = [row for row, sense in enumerate(senses) if sense not in EMPTY]
    if not rows and not roles:  # a blind file marks its predicates, and no more
        return tuple(Predicate(((row, row + 1),)) for row, cell in enumerate(fill) if cell == "Y")
    if roles and len(roles) != len(rows):
        raise block.error(
            f"PRED marks {len(rows)} predicates, but {len(roles)} APRED columns follow"
        )
    arguments = map(read_roles, roles) if roles else [None] * len(rows)
    return tuple(
        Predicate(((row, row + 1),), given_lemma(senses[row], features, row), senses[row], found)
        for row, found in zip(rows, arguments, strict=True)
    )


def write(sentence: Sentence) -> str:
    length = len(sentence.words)
    predicates = predicates_by_word(sentence)
    syntax = (
        feature_column(sentence, kind + name, name)
        for name in _FEATURES
        for kind in ("gold_", "predicted_")
    )
    fill = ["Y" if row in predicates else "_" for row in range(length)]
    rolesets = format_rolesets(sentence) if sentence.is_labelled else ["_"] * length
    labelled = any(predicate.arguments is not None for predicate in predicates.values())
    roles = (format_roles(p.arguments or (), length) for p in predicates.values() if labelled)
    return format_block([word_ids(sentence), sentence.words, *syntax, fill, rolesets, *roles])
