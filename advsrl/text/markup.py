"""What stands inside running text without being part of any word."""

import re
from collections.abc import Iterator

from advsrl.annotation import Span

_LINK = re.compile(
    r"(!?\[)(?<![\w\]]\[)(?:[^\[\]]|\[[^\[\]]*+\](?:\([^()\s]*+\))?)*+"
    r"""(\]\((?:[^()\s]|\([^()\s]*+\))*+(?:\s+"[^"\n]{0,200}")?\)|(?<=[^\W\d]{2})\]\[[\w -]*+\])"""
)
_EMPHASIS = re.compile(r"\*+|_+|`+|~+|\n[^\S\n]*\n")
_INVISIBLE = re.compile("\u00ad(?:[^\\S\n]*\n[^\\S\n]*)?|\u2060|\x1b\\[[0-9;]*+[mK]")
_WORD_JOINER = "\u2060"
_UNSEEN_SPACE = re.compile("[\ufeff\u200b\x00-\x08\x0e-\x1a\x7f]")
# Only HTML's common tags, so that an address or a placeholder in angle brackets stays a word.
_TAG = r"""<(?<!`<)/?(?:%s)(?: ++[\w-]++=(?:"[^"<\n]*+"|'[^'<\n]*+'|[^\s<>]++))*+ ?/?>"""
_INLINE_TAG = re.compile(_TAG % "a|b|i|u|em|strong|span|font|code|mark|small|sub|sup", re.I)
_BLOCK_TAG = re.compile(_TAG % "br|hr|p|div|h[1-6]|ul|ol|li|blockquote|table|tr|td|th", re.I)


def with_plain_spaces(text: str) -> str:
    """As long as `text`, with spaces for control characters, and blank lines for HTML's breaks."""
    text = _UNSEEN_SPACE.sub(" ", text).replace("&nbsp;", " ".ljust(6, _WORD_JOINER))
    return _BLOCK_TAG.sub(lambda tag: "\n" * len(tag[0]), text)


def inline_marks(text: str) -> Iterator[Span]:
    """Markdown's emphasis, its brackets and targets of links, tags, colour codes, soft hyphens."""
    yield from _link_marks(text, 0, len(text))
    for pattern in (_INVISIBLE, _INLINE_TAG):
        yield from (match.span() for match in pattern.finditer(text))
    opened: dict[str, Span] = {}
    for match in _EMPHASIS.finditer(text):
        mark, (start, end) = match[0], match.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        if mark[0] == "\n":
            opened.clear()
        elif len(mark) > 3 or mark == "~":
            continue
        elif mark in opened and not before.isspace() and (mark == "**" or not after.isalnum()):
            yield opened.pop(mark)
            yield start, end
        elif not after.isspace() and not before.isalnum():
            opened[mark] = (start, end)


def _link_marks(text: str, start: int, end: int) -> Iterator[Span]:
    for link in _LINK.finditer(text, start, end):
        yield link.span(1)
        yield from _link_marks(text, link.end(1), link.start(2))  # an image inside a link
        yield link.span(2)
