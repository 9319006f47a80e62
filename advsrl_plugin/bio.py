"""Between a predicate's arguments and one BIO tag a token."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from advsrl_plugin.annotation import VERB_ROLES, Argument, Predicate, shared_argument
from advsrl_plugin.errors import quote

OUTSIDE = "O"
JOINER = "|"
"""Joins, in one tag, the roles that share a span."""


def to_tags(predicate: Predicate, length: int) -> list[str]:
    return tags_of(flatten(predicate.pieces()), length)


def tags_of(pieces: Sequence[Argument], length: int) -> list[str]:
    """The tags of `pieces` that do not overlap."""
    tags = [OUTSIDE] * length
    for piece in pieces:
        tags[piece.start : piece.end] = ["I-" + piece.role] * (piece.end - piece.start)
        tags[piece.start] = "B-" + piece.role
    return tags


def flatten(pieces: Sequence[Argument], join: bool = True) -> list[Argument]:
    """What one tag sequence can hold of the sorted `pieces`.

    With `join`, roles on the same span become one. Of other pieces that overlap, the first is kept.
    """
    kept: list[Argument] = []
    for piece in pieces:
        if not kept or kept[-1].end <= piece.start:
            kept.append(piece)
        elif join and (kept[-1].start, kept[-1].end) == (piece.start, piece.end):
            roles = {*kept[-1].role.split(JOINER), piece.role}
            if roles.isdisjoint(VERB_ROLES):
                kept[-1] = Argument(JOINER.join(sorted(roles)), piece.start, piece.end)
    return kept


class StrayTag(ValueError):
    def __init__(self, tag: str, position: int) -> None:
        super().__init__(f"tag {position}, {quote(tag)}, is not well-formed BIO")
        self.position = position


def to_pieces(tags: Iterable[str]) -> list[Argument]:
    """The spans of `tags`. Raises `StrayTag` if they are not well-formed."""
    spans: list[tuple[str, int, int]] = []
    end = 0
    for tag, run in groupby(tags):
        start, end = end, end + len(list(run))
        if tag == OUTSIDE:
            continue
        kind, role = tag[:2], tag[2:]
        if kind == "B-" and role:
            spans += [(role, n, n + 1) for n in range(start, end)]
        elif kind == "I-" and spans and spans[-1] == (role, start - 1, start):
            spans[-1] = (role, start - 1, end)
        else:
            raise StrayTag(tag, start)
    return [
        shared_argument(r, start, end) for role, start, end in spans for r in role.split(JOINER)
    ]
