"""Between a predicate's arguments and one BIO tag a token."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from advsrl.annotation import VERB_ROLES, Argument, Predicate, shared_argument
from advsrl.errors import quote

OUTSIDE = "O"
JOINER = "|"
"""Joins, in one tag, the roles that share a span."""


def to_tags(predicate: Predicate, length: int) -> list[str]:
    return tags_of(flatten(predicate.parts()), length)


def tags_of(parts: Sequence[Argument], length: int) -> list[str]:
    """The tags of `parts` that do not overlap."""
    tags = [OUTSIDE] * length
    for part in parts:
        tags[part.start : part.end] = ["I-" + part.role] * (part.end - part.start)
        tags[part.start] = "B-" + part.role
    return tags


def respelt(tag: str, spell: Callable[[str], str]) -> str:
    """The tag with `spell` applied to each of its roles."""
    return tag[:2] + JOINER.join(sorted(map(spell, tag[2:].split(JOINER))))


def flatten(parts: Sequence[Argument], join: bool = True) -> list[Argument]:
    """What one tag sequence can hold of the sorted `parts`.

    With `join`, roles on the same span become one. Of other parts that overlap, the first is kept.
    """
    kept: list[Argument] = []
    for part in parts:
        if not kept or kept[-1].end <= part.start:
            kept.append(part)
        elif join and (kept[-1].start, kept[-1].end) == (part.start, part.end):
            roles = {*kept[-1].role.split(JOINER), part.role}
            if roles.isdisjoint(VERB_ROLES):
                kept[-1] = Argument(JOINER.join(sorted(roles)), part.start, part.end)
    return kept


class StrayTag(ValueError):
    def __init__(self, tag: str, position: int) -> None:
        super().__init__(f"tag {position}, {quote(tag)}, is not well-formed BIO")
        self.position = position


def to_parts(tags: Iterable[str]) -> list[Argument]:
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
