"""Word documents, through mammoth: the body with its tables and text boxes, and then the notes."""

import io
from collections.abc import Iterator
from typing import IO
from zipfile import ZipFile, is_zipfile

import mammoth
from selectolax.lexbor import LexborHTMLParser

from advsrl.documents.html import visible_text
from advsrl.errors import InputError

MAX_XML = 100_000_000
"""The most bytes of markup, once unpacked. It is parsed in memory."""

_NOTE_MARKS = "a[href^='#footnote-'], a[href^='#endnote-']"


def read(file: IO[bytes], name: str, encoding: str) -> Iterator[str]:
    data = io.BytesIO(file.read())
    if not is_zipfile(data):
        raise InputError("this is no DOCX file, or it is cut short or has a password", name)
    parts = (part for part in ZipFile(data).infolist() if part.filename.endswith((".xml", ".rels")))
    if (size := sum(part.file_size for part in parts)) > MAX_XML:
        raise InputError(f"it unpacks to {size:,} bytes of markup; the limit is {MAX_XML:,}", name)
    markup = mammoth.convert_to_html(
        data, convert_image=lambda image: [], include_embedded_style_map=False
    )
    yield visible_text(LexborHTMLParser(markup.value), _NOTE_MARKS)
