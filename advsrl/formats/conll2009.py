"""The CoNLL-2009 layout: 12 columns of words and syntax, FILLPRED, PRED, and the APREDs."""

from collections.abc import Iterator
from pathlib import Path

from advsrl.annotation import Predicate, Sentence
from advsrl.errors import one_of, quote
from advsrl.formats.columns import Block, format_block, predicates_by_word, read_blocks
from advsrl.formats.dependency_columns import (
    EMPTY,
    check_ids,
    feature_column,
    format_roles,
    format_rolesets,
    read_features,
    read_roles,
    with_blank_features,
    word_ids,
)

_FEATURES = ("lemma", "pos", "morph", "head", "deprel")  # each has a gold column, then a P- one
_FILLPRED, _PRED = 12, 13


def read(path: Path, columns: str = "predicted") -> Iterator[Sentence]:
    """Features come from the `predicted` or the `gold` columns, and where blank from the others.

    A column that is not used and differs is kept too, as `gold_pos`, say, or `predicted_pos`.
    """
    use_gold = one_of(columns, ("predicted", "gold"), "columns") == "gold"
    return with_blank_features(_read(path, use_gold))


def _read(path: Path, use_gold: bool) -> Iterator[Sentence]:
    for block in read_blocks(path):
        if len(block.columns) <= _FILLPRED:
            row = quote(" ".join(column[0] for column in block.columns))
            raise block.error(f"not a CoNLL-2009 file: expected 13 columns or more, found {row}")
        check_ids(block, "CoNLL-2009")
        words, features = tuple(block.columns[1]), _features(block, use_gold)
        yield Sentence(words, _predicates(block), features=features, place=block.place)


def _features(block: Block, use_gold: bool) -> dict[str, tuple[str, ...]]:
    gold = read_features(_FEATURES, block.columns[2:12:2])
    predicted = read_features(_FEATURES, block.columns[3:12:2])
    if gold == predicted:
        return gold
    used, other, prefix = (
        (gold, predicted, "predicted_") if use_gold else (predicted, gold, "gold_")
    )
    features = {**other, **used}
    return features | {prefix + name: c for name, c in other.items() if c != features[name]}


def _predicates(block: Block) -> tuple[Predicate, ...]:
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
    # The roleset's lemma is part of the answer, so it is not given as the predicate's.
    return tuple(
        Predicate(((row, row + 1),), None, senses[row], own)
        for row, own in zip(rows, arguments, strict=True)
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
