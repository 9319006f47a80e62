"""The text that a browser would show of a page, through selectolax. Nothing is fetched."""

import re
from collections.abc import Iterator
from typing import IO

from selectolax.lexbor import LexborHTMLParser, LexborNode

from advsrl.errors import InputError

_DECLARED = re.compile(rb"^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)|<meta[^>]+charset", re.IGNORECASE)
_UNSEEN = "script, style, template, noscript, iframe, svg, select, rp, rt, [hidden]"
_BLOCKS = frozenset(
    "address article aside blockquote button caption dd details dialog div dl dt fieldset "  # noqa: SIM905
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol p pre "
    "section summary table td textarea th tr ul".split()
)
_SPACES = re.compile(r"[ \t\r\n\f]+")
_REPLACEMENT = "\ufffd"


def read(file: IO[bytes], name: str, encoding: str) -> Iterator[str | InputError]:
    """`encoding` is for a page that does not declare its own."""
    data = file.read()
    markup = data if _DECLARED.search(data[:1024]) else data.decode(encoding, errors="replace")
    page = LexborHTMLParser(markup, encoding=True)
    text = visible_text(page)
    if _REPLACEMENT in text and _REPLACEMENT.encode() not in data:
        before, found, _ = page.raw_html.decode(errors="replace").partition(_REPLACEMENT)
        if found:
            cause = "a byte is not in the page's encoding; declare or give the right one"
            yield InputError(cause, name, before.count("\n") + 1)
    yield text


def visible_text(page: LexborHTMLParser, unseen: str = _UNSEEN) -> str:
    """Paragraphs, headings, list items and table cells, each with a blank line after it."""
    if page.body is None:
        return ""
    hidden = {node.mem_id for node in page.body.css(unseen)}
    lines = (line.strip(" ") for line in "".join(_parts(page.body, hidden)).split("\n"))
    text = re.sub(r"\n{3,}", "\n\n", re.sub(" {2,}", " ", "\n".join(lines))).strip()
    return text and text + "\n"


def _parts(root: LexborNode, hidden: set[int]) -> Iterator[str]:
    # A stack, since pages can nest deeper than Python can recurse.
    waiting: list[tuple[LexborNode | None, bool]] = [(root, False)]
    while waiting:
        node, keeps_lines = waiting.pop()
        if node is None:  # the end of a block
            yield "\n\n"
        elif node.is_text_node:
            text = node.text_content or ""
            yield text if keeps_lines else _SPACES.sub(" ", text)
        elif node.tag == "br":
            yield "\n"
        elif node.is_element_node and node.mem_id not in hidden:
            if node.tag in _BLOCKS:
                yield "\n\n"
                waiting.append((None, False))
            children = reversed(list(node.iter(include_text=True)))
            waiting += ((child, keeps_lines or node.tag == "pre") for child in children)
