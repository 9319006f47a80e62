"""Where sentences end within a line: after which stops, and after which other signs."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from advsrl.annotation import Span
from advsrl.text.abbreviations import BEFORE_NUMBERS, LEADING, OPENERS, OTHERS

STOPS = (
    ".!?\u2026\u203c\u203d\u2047-\u2049"
    "\u0589\u061f\u06d4\u0964\u0965\u104b\u1362\u1367\u17d4"  # Armenian to Khmer
    "\u3002\uff01\uff0e\uff1f\uff61"  # Chinese and Japanese
)
"""The inside of a character class."""
CLOSERS = "\"')\\]}\u00bb\u201d\u2019\u203a\u300d\u300f\uff09"

# Stops with all that closes on them. French and tokenised text put spaces in between.
_ENDING = re.compile(
    rf"([{STOPS}]+)(?:(?![\"']\w)[{STOPS}{CLOSERS}*]|\s*\[\d{{1,3}}\]"
    r"|\s+(?:[!?)\]\u00bb]|\.(?![\w.])|''(?!\w))"
    r"""|[^\S\n]+["'](?=[^\S\n]*(?:\n|\Z))"""
    r"|\s*(?:[:;=]-?(?:\)+|[(DP])(?!\w)|[\u2600-\u27bf\ufe0f\u200d\U0001f300-\U0001faff]))*+"
)
# What mail and posts end a sentence with instead: an address, a smiley, a rule or a time stamp.
_SIGN = re.compile(
    r"(?<!\S)(?:https?://\S++|[:;]-?[)(D]|[-=_*]{4,}+"
    r"|(?<![a-z]\s)\d\d?/\d\d?/\d{2,4}\s\d\d?:\d\d(?::\d\d)?\s[AP]M)"
    r"\s++(?=([A-Z][a-z]+|I\b|https?://))"
)
_NEXT = re.compile(r"""\s*+["'(\[\u00ab]*\s*+(\w*)(\.?)""")
_INITIALS = re.compile(r"[^\W\d_](?:\.-?[^\W\d_])*")
_NUMBER = re.compile(r"\d.*|[IVX]{2,}|[A-Z]\d+|[B-HJ-Z]")
_NO_VOWEL = re.compile("[B-DF-HJ-NP-TV-Zb-df-hj-np-tv-z][b-df-hj-np-tv-xz]{1,4}")
_AFTER_A_TIME = re.compile(
    r"[A-Z]{2,4}|\w+day|Eastern|Central|Pacific|Jan\w*|Feb\w*|March|April|May|June|July|Aug\w*"
    r"|Sep\w*|Oct\w*|Nov\w*|Dec\w*"
)


def sentence_ends(text: str, spans: Sequence[Span], first: int, last: int) -> Iterator[int]:
    """The first word of each sentence but the first, among the words `spans[first:last]`."""
    yield from _after_stops(text, spans, first, last)
    for sign in _SIGN.finditer(text, spans[first][0], spans[last - 1][1]):
        if not _AFTER_A_TIME.fullmatch(sign[1]):
            yield bisect_left(spans, (sign.end(),), first, last)


def _after_stops(text: str, spans: Sequence[Span], first: int, last: int) -> Iterator[int]:
    for ending in _ENDING.finditer(text, spans[first][0], spans[last - 1][1]):
        count = bisect_left(spans, (ending.end(),), first, last)
        if count == last or spans[count - 1][1] > ending.end():
            continue  # at the very end, or inside a word such as a number or an address
        # The word that holds the stop or, if the stop is a word of its own, the word before it.
        at = bisect_left(spans, (ending.start(),), first, last) - 1
        if at < first:
            continue
        start, end = spans[at]
        word = text[start : ending.start()] if end >= ending.start() else ""
        if at == first and word.isdecimal() and len(word) < 3:
            continue  # the number of a list's item
        is_pronoun = word == "I" and at > first and text[spans[at - 1][0]].islower()
        if _ends(text, ending, "" if is_pronoun else word, in_word=end > ending.start()):
            first = count
            yield count


def _ends(text: str, ending: re.Match[str], word: str, in_word: bool) -> bool:
    after = _NEXT.match(text, ending.end())
    assert after is not None
    following, has_stop = after.groups()
    stops, is_closed = ending[1], ending.end(1) < ending.end()
    if not following and text[after.start(1) : after.start(1) + 1] in (",", ";", ":"):
        return False
    is_lower = following[:1].islower()
    # With no space after the stop, only a word that looks like a sentence's first will do.
    looks_first = following.istitle()
    if stops.isascii() and not text[ending.end()].isspace() and not looks_first:
        return False
    if ".." in stops or stops == "\u2026":
        return following[:1].isupper()
    if is_closed and is_lower and ending[0][-1] in CLOSERS:
        return False  # "Why?" she asked.
    if stops != ".":
        return not (word == "Yahoo" and following not in OPENERS)
    if word in LEADING:
        return False
    if word in BEFORE_NUMBERS and _NUMBER.fullmatch(following):
        return False
    if in_word or word in OTHERS or _INITIALS.fullmatch(word):
        if is_closed or word in ("etc", "a.m", "p.m") or (len(word) == 1 and word.islower()):
            return following[:1].isupper() and not _AFTER_A_TIME.fullmatch(following)
        return following in OPENERS and not (has_stop and len(following) == 1)
    if word in BEFORE_NUMBERS and word.istitle() and word != "No" and is_lower:
        return False
    return not (_NO_VOWEL.fullmatch(word) and (is_lower or following[:1].isdigit()))
