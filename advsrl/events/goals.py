"""PropBank has one tag, `GOL`, for the person who gets a thing and the place where it ends up."""

from collections.abc import Sequence

from advsrl.lexicon import spelling

_OF_PLACE = frozenset(
    "aboard above abroad across against along anywhere around ashore atop away behind below "  # noqa: SIM905
    "beneath beside between down downstairs elsewhere everywhere here home in inside into near "
    "nowhere off on onto out outside over somewhere there through toward towards under underneath "
    "up upon upstairs where within".split()
)
_OF_MOTION = frozenset(
    "arrive carry climb come commute crawl drag drift drive emigrate escape fall flee flow fly "  # noqa: SIM905
    "go haul head hike hurry immigrate jump land lay lead lift march migrate move place pull push "
    "put relocate retreat ride roll run rush sail slide step swim tow transport travel walk "
    "wander".split()
)
_PEOPLE = frozenset(("me", "you", "him", "her", "us", "someone", "anyone", "everyone", "whom"))


def goal_name(name: str, role: str, lemma: str | None, words: Sequence[str]) -> str:
    """`destination` for a `recipient` whose words or verb show a place, and otherwise `name`."""
    if name != "recipient" or role.lower() == name:  # a frame's element says what it means
        return name
    first, last = spelling(words[:1]), spelling(words[-1:])
    if first == "for" or (len(words) <= 2 and last in _PEOPLE):
        return name
    moves = (lemma or "").partition("_")[0] in _OF_MOTION
    return "destination" if moves or first in _OF_PLACE else name
