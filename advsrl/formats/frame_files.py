"""FrameNet's frame definitions: the `frame` folder of the release."""

from collections.abc import Iterator
from pathlib import Path

from advsrl.errors import InputError
from advsrl.formats import rolesets
from advsrl.formats.files import find_files
from advsrl.formats.xml_files import read_xml, select
from advsrl.lexicon import Fact


def folder_beside(document: Path) -> Path | None:
    """The release's `frame` folder, which stands beside the folder of its documents."""
    folder = document.absolute().parent.parent / "frame"
    return folder if folder.is_dir() else None


def read_facts(path: str | Path) -> Iterator[Fact]:
    """For a lexicon: each frame's lexical units and elements, and which elements are core.

    PropBank's rolesets serve as frames too.
    """
    path = Path(path).expanduser()
    if path.suffix == ".jsonl" or (path / rolesets.FILE_NAME).is_file():
        yield from (fact for roleset in rolesets.read(path) for fact in roleset.facts())
        return
    for file in select(find_files(path)):
        root = read_xml(file, "frame")
        try:
            frame = root.attrib["name"]
            for unit in root.iterfind("lexUnit"):
                yield "sense", unit.attrib["name"], frame
            for element in root.iterfind("FE"):
                yield "role", frame, element.attrib["name"]
                if element.get("coreType", "").startswith("Core"):
                    yield "core", frame, element.attrib["name"]
        except KeyError:
            raise InputError("a frame, lexUnit or FE has no name", file) from None
