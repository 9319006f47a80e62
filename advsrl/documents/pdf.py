"""The text of a PDF, through PDFium, a page at a time."""

import io
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import IO

from pypdfium2 import PdfDocument, PdfTextPage, raw

from advsrl.errors import InputError

# PDFium marks a hyphen at a line's end, and leaves out the line end after it.
_HYPHEN = re.compile("[\x02\ufffe]")
_LINE = re.compile(r"\S[^\r\n\x02\ufffe]*[\x02\ufffe]?")
_OTHER_SIZE = 0.15
"""How much the heights of two lines differ if one is a heading."""
_PARAGRAPH_GAP = 0.3
"""How much further apart than usual two paragraphs are, in line heights."""


def read(file: IO[bytes], name: str, encoding: str) -> Iterator[str | InputError]:
    scanned, has_text = [], False
    with closing(PdfDocument(io.BytesIO(file.read()))) as document:
        for number, page in enumerate(document, 1):
            with closing(page):
                if text := _page_text(page.get_textpage()):
                    has_text = True
                    yield text
                elif any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(str(number))
    advice = "if it is a scan, run OCR on it first"
    if not has_text:
        yield InputError(f"this PDF has no text; {advice}", name)
    elif scanned:
        pages = f"page{'s' * (len(scanned) > 1)} {', '.join(scanned)}"
        yield InputError(f"there is a picture but no text on {pages}; {advice}", name)


def _page_text(page: PdfTextPage) -> str:
    """Its lines. A PDF marks no paragraphs, so a blank line goes where the layout shows one."""
    text = page.get_text_range()
    lines = list(_LINE.finditer(text))
    if not lines:
        return ""
    boxes = [_bottom_and_height(page, text[: line.start()]) for line in lines]
    steps = [above - below for (above, _), (below, _) in pairwise(boxes)]
    downward = sorted(step for step in steps if step > 0) or [0]
    usual = downward[len(downward) // 4]
    ends = [
        "\n\n"
        if abs(upper - lower) > _OTHER_SIZE * lower or step > usual + _PARAGRAPH_GAP * lower
        else "\n"
        for step, ((_, upper), (_, lower)) in zip(steps, pairwise(boxes), strict=True)
    ]
    return "".join(
        _HYPHEN.sub("-", line[0].rstrip()) + end
        for line, end in zip(lines, [*ends, "\n"], strict=True)
    )


def _bottom_and_height(page: PdfTextPage, before: str) -> tuple[float, float]:
    """Those of the character that follows `before`."""
    index = raw.FPDFText_GetCharIndexFromTextIndex(page, len(before.encode("utf-16-le")) // 2)
    _, bottom, _, top = page.get_charbox(max(index, 0), loose=True)
    return bottom, top - bottom
