"""Between a predicate's arguments and one BIO tag a token."""

from collections.abc import Sequence

from advsrl_plugin.annotation import VERB_ROLES, Argument, Predicate, shared_argument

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


def to_pieces(tags: Sequence[str]) -> list[Argument]:
    """The spans of well-formed `tags`."""
    pieces = []
    end = len(tags)
    for start in reversed(range(end)):
        kind = tags[start][0]
        if kind == "B":
            for role in reversed(tags[start][2:].split(JOINER)):
                pieces.append(shared_argument(role, start, end))
        if kind != "I":
            end = start
    return pieces[::-1]


def first_stray(tags: Sequence[str]) -> int | None:
    """The position of the first tag that is not well-formed BIO."""
    for position, (before, tag) in enumerate(zip([OUTSIDE, *tags], tags, strict=False)):
        continues = tag[:2] == "I-" and before[2:] == tag[2:]
        if tag != OUTSIDE and not (tag[2:] and (tag[:2] == "B-" or continues)):
            return position
    return None
