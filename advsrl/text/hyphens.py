"""Words that a hyphen breaks across a line end."""

import re
from collections.abc import Container, Iterator

from advsrl.annotation import Span
from advsrl.text.abbreviations import word_set

_BREAK = re.compile(r"[-\u2010](?<=\w.)[^\S\r\n]*+(?:\r\n?|\n)(?:[^\S\r\n]|>)*+(?=(\w+)(-?))")
_BEFORE = re.compile(r"(-?)(\w+)$")
_WORD = re.compile(r"\w+(?:-\w+)*")
_PREFIX = re.compile(r"(?:un|in|mis)?(?:inter|under|over|super|trans|counter|every|some|any|there)")
_SUFFIX = re.compile(
    r"[b-df-hj-np-tv-z]?(?:ing|er|est|ly|ness|een|y|ish|i?a[lnr]|ion|ent|ant|[ae]nc[ey]|[ai]bl[ey]"
    r"|i?ous|ive|ure|i?t(?:y|ies)|ies|i[zs]e|ate|ation|ism|ist|ic|ical|ary|ory|ful|less"
    r"|ship|self|selve|ization|istic)(?:s|e?d|al|ly)?"
)
# Long, and ending as English words do.
_LIKE_A_WORD = re.compile(r".{4,}(?:[ey]|ed|ing|ion|[^aeiou][dhkst])|.{6,}[^aiou]")

# Halves of compounds that are seldom a mere syllable.
_FIRST = word_set(
    """self well ill half long short high low full two three four five six seven eight nine twenty
    thirty forty fifty sixty seventy eighty ninety first second third large small old good non
    world real cross vice"""
)
_SECOND = word_set(
    """based related known term year old free owned made called up off class level scale style
    specific driven oriented looking making wide friendly like century sized"""
)


def line_breaks_in_words(text: str) -> Iterator[Span]:
    """What to leave out to mend each word: the line end, and the hyphen unless it belongs there."""
    written: set[str] | None = None
    for match in _BREAK.finditer(text):
        before = _BEFORE.search(text[max(match.start() - 40, 0) : match.start()])
        assert before is not None
        first, second = before[2], match[1]
        if second in ("and", "or"):  # "pre- and post-war"
            continue
        written = written or set(_WORD.findall(_BREAK.sub("_", text).lower()))
        same_case = second.islower() or (first + second).isupper()
        may_join = (first + second).isalpha() and same_case and len(first) > 1 and len(second) > 1
        in_chain = bool(before[1] or match[2])
        joins = may_join and _is_one_word(first.lower(), second.lower(), in_chain, written)
        yield match.start() + (not joins), match.end()


def _is_one_word(first: str, second: str, in_chain: bool, written: Container[str]) -> bool:
    """The spelling elsewhere in the text decides, and else whether the halves look like words."""
    if first + second in written:
        return True
    if in_chain or f"{first}-{second}" in written:
        return False
    if first in _FIRST or second in _SECOND:
        return second in ("er", "est", "ly", "ness", "ing", "teen", "ty", "ish")
    if len(second) < 4 or _SUFFIX.fullmatch(second) or _PREFIX.fullmatch(first):
        return True
    return not (
        _LIKE_A_WORD.fullmatch(first) or (len(first) > 3 and first in written and second in written)
    )
