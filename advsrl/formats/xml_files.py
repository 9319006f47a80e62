"""Opening FrameNet's XML."""

import gzip
import zlib
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString, errors

from advsrl.errors import InputError, quote
from advsrl.formats.files import read_lines


def select(files: Sequence[Path]) -> list[Path]:
    """The release keeps style sheets beside its documents."""
    return [file for file in files if file.suffix != ".xsl"] or list(files)


def read_xml(path: Path, *root_names: str, encoding: str | None = None) -> ElementTree.Element:
    """The root, with the namespace taken off every tag. `encoding` overrides the file's own."""
    try:
        if encoding is not None:
            root = ElementTree.fromstringlist(read_lines(path, encoding))  # type: ignore[arg-type]
        else:
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
                root = ElementTree.parse(file).getroot()
    except InputError:
        raise
    except ElementTree.ParseError as error:
        line, column = error.position
        cause = f"broken XML at column {column + 1}: {ErrorString(error.code)}"
        if ErrorString(error.code) == errors.XML_ERROR_INVALID_TOKEN:
            cause += "; look for a bare & or <, or a byte that is not in the file's encoding"
        raise InputError(cause, path, line) from None
    except (OSError, EOFError, zlib.error, LookupError, ValueError) as error:  # or its encoding
        raise InputError(f"cannot read the file: {error}", path) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in root_names:
        names = " or ".join(f"<{name}>" for name in root_names)
        raise InputError(f"expected FrameNet's {names} as the root, found {quote(root.tag)}", path)
    return root
