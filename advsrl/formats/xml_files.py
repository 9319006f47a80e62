"""Opening FrameNet's XML."""

import gzip
import zlib
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from advsrl.errors import InputError


def select(files: Sequence[Path]) -> list[Path]:
    """The release keeps style sheets beside its documents."""
    return [file for file in files if file.suffix != ".xsl"] or list(files)


def read_xml(path: Path, root_name: str) -> ElementTree.Element:
    """The root of the file, with the namespace taken off every tag."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            root = ElementTree.parse(file).getroot()
    except ElementTree.ParseError as error:
        line, column = error.position
        cause = f"broken XML at column {column + 1}: {ErrorString(error.code)}"
        raise InputError(cause, path, line) from None
    except (OSError, EOFError, zlib.error, LookupError, ValueError) as error:  # or its encoding
        raise InputError(f"cannot read the file: {error}", path) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag != root_name:
        raise InputError(f"expected FrameNet's <{root_name}> as the root, found <{root.tag}>", path)
    return root
