"""Between a predicate's arguments and one BIO tag a token."""

from collections.abc import Sequence

from advsrl_plugin.annotation import Argument, Predicate

OUTSIDE = "O"


def to_tags(predicate: Predicate, length: int) -> list[str]:
    """The tags of `predicate`. Of pieces that overlap, the one that starts first is kept."""
    return tags_of(without_overlaps(predicate.pieces()), length)


def tags_of(pieces: Sequence[Argument], length: int) -> list[str]:
    """The tags of `pieces` that do not overlap."""
    tags = [OUTSIDE] * length
    for piece in pieces:
        tags[piece.start : piece.end] = ["I-" + piece.role] * (piece.end - piece.start)
        tags[piece.start] = "B-" + piece.role
    return tags


def without_overlaps(pieces: Sequence[Argument]) -> list[Argument]:
    """Those of the sorted `pieces` that one tag sequence can hold."""
    kept: list[Argument] = []
    for piece in pieces:
        if not kept or kept[-1].end <= piece.start:
            kept.append(piece)
    return kept


def to_pieces(tags: Sequence[str], probabilities: Sequence[float] | None = None) -> list[Argument]:
    """The spans of well-formed `tags`. A span's confidence is that of its least likely tag."""
    pieces = []
    end = len(tags)
    for start in reversed(range(end)):
        kind = tags[start][0]
        if kind == "B":
            confidence = min(probabilities[start:end]) if probabilities else None
            pieces.append(Argument(tags[start][2:], start, end, confidence))
        if kind != "I":
            end = start
    return pieces[::-1]
