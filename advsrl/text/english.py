"""English words, as the treebanks behind PropBank split them.

A regular expression and a table do it, so that English text never waits for spaCy to be imported.
"""

import re

from advsrl.annotation import Span
from advsrl.text.abbreviations import BEFORE_NUMBERS, LEADING, OTHERS

MOST_UNBROKEN = 200
"""More characters without a space are one word, which keeps the time linear."""

_LETTER = r"[^\W\d_]"
_BOUND_PREFIX = (
    "anti|bi|co|counter|cross|de|e|ex|extra|inter|intra|macro|micro|mid|mini|multi|neo|non|over"
    "|post|pre|pro|pseudo|re|semi|socio|sub|super|tri|ultra|un|vice"
)
_CLITIC = r"(?i:'(?:s|m|d|re|ve|ll))\b"
_UNIT = "[ap]m|[kmc]m|[km]?g|[kmgt]b|[kmg]?hz|ml|mph|lbs?|oz|ft|hrs?|mins?|yrs?|bn|[kmx]"
_ENDING = "com|org|net|edu|gov|info|io|uk|docx?|xlsx?|pptx?|pdf|txt|html?|jpe?g|gif|png|zip|exe|py"
_IN_ADDRESS = r"""[^\s<>"()\[\]]"""

_CONTRACTIONS = """
    can|not gon|na wan|na got|ta out|ta gim|me lem|me
    ai|nt are|nt ca|nt could|nt did|nt do|nt does|nt had|nt has|nt have|nt is|nt should|nt was|nt
    were|nt wo|nt would|nt i|m they|re you|re it|ll they|ll you|ll
    i|ve they|ve we|ve you|ve could|ve might|ve must|ve should|ve would|ve
    he|s here|s how|s she|s that|s there|s what|s where|s who|s
"""
"""Those without an apostrophe, unless they spell another word, as "its" and "well" do."""
_CUTS = {
    written: contraction.index("|")
    for contraction in _CONTRACTIONS.split()
    for word in [contraction.replace("|", "")]
    for written in (word, word.capitalize(), word.upper())
} | {"IM": 0, "IVE": 0, "HES": 0}  # likelier acronyms

# The first that matches at a place wins.
_WORD = re.compile(
    "|".join(
        (
            # Most words, quickly.
            r"[A-Za-z]++(?=,?\s)",
            rf"(?<!\S)\S{{{MOST_UNBROKEN + 1},}}",
            rf"(?:[a-z]{{3,6}}://|www\.|mailto:)(?:{_IN_ADDRESS}|\(\w*\))+(?<![.,;:!?'*])",
            r"\w[\w.+'-]*@\w+(?:[.-]\w+)*",
            rf"\w+(?:[.-]\w+)*\.(?i:{_ENDING})\b(?:/{_IN_ADDRESS}*(?<![.,;:!?']))?",
            rf"(?<!\S)\.(?i:{_ENDING})\b",
            r"-[LR][RSC]B-",
            rf"(?i:{_LETTER}+?(?=n't\b)|n't\b)",
            rf"{_CLITIC}(?!')|'(?:em|til|\d\ds?)\b(?!')",
            r"(?:Ph|Ed)\.D\b\.?|[BM]\.Sc\b\.?|[A-Za-z](?:\.[A-Za-z]\b)+(?:\.(?!\.\.))?",
            r"(?i:[bl]/c|w/o|n/a|24/7)\b|w/",
            # Telephone numbers and dates.
            r"(?:\d+(?:-\d+){2,}|(?:\d{3}/)?\d{3}-\d{4}|(?:\d|\d{5})-\d{4}|\d+(?:/\d+){2}|\d\d?/\d\d?)\b",
            r"\d*0's\b",
            rf"\d+(?:[.,:]\d+)*(?=(?i:{_UNIT})\b)|\d+(?:[.,:]\d+)+|(?<![\w.])\.\d+",
            r"[A-Z]{1,2}&[A-Z]{1,2}\b|(?:US|[AC])\$",
            rf"(?:(?i:{_BOUND_PREFIX})-(?=\w))*[^\W_](?:[\w\u0300-\u036f]"
            rf"|(?!{_CLITIC})(?<={_LETTER})'(?={_LETTER})|(?<=\d)\.(?=\d))*",
            r"(?<![\w)])[@#][A-Za-z]\w+",
            r"[:;=]-?(?:\)+|[(DPp])(?!\w)|<3\b|\^_*\^",
            r"[!?][!?.]+|\.+[!?][!?.]*|\.{2,}|-{2,}|[=_<>*+$~#]{2,}|''|``",
            # An emoji keeps its modifiers, and those that are joined to it.
            r"[\U0001f1e6-\U0001f1ff]{2}"
            r"|\S(?:[\u0300-\u036f\ufe0f\U0001f3fb-\U0001f3ff]|\u200d\S?)*",
        )
    ).join(("(?=\\S)(?:", ")"))
)
_NUMBER = re.compile(r"\s*\d")
_CAPITAL_OR_END = re.compile(r"\s*(?:[A-Z]|\Z)")
_ABBREVIATIONS = LEADING | OTHERS


def word_spans(text: str) -> list[Span]:
    """Where the words of `text` lie. Its quotes must be straight."""
    spans: list[Span] = []
    for match in _WORD.finditer(text):
        start, end = match.span()
        if text[start] == "." and end - start == 1 and spans and spans[-1][1] == start:
            word = text[spans[-1][0] : start]
            if _is_abbreviation(word, text, end):
                start = spans.pop()[0]
        elif cut := _CUTS.get(match[0]):
            spans.append((start, start + cut))
            start += cut
        spans.append((start, end))
    return spans


def _is_abbreviation(word: str, text: str, end: int) -> bool:
    if word == "etc":  # the treebanks give its full stop to the sentence, if that ends here
        return not _CAPITAL_OR_END.match(text, end)
    if word in _ABBREVIATIONS:
        return True
    if len(word) == 1 and word.isupper():
        return word != "I" and end < len(text)
    if len(word) == 1 and word.islower():
        return not _CAPITAL_OR_END.match(text, end)
    return word in BEFORE_NUMBERS and bool(_NUMBER.match(text, end))
