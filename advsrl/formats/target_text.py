"""The unlabelled text that a model adapts to."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from advsrl.annotation import Sentence
from advsrl.errors import InputError
from advsrl.formats.files import DataPath
from advsrl.formats.format import Format


def read_target_text(path: DataPath, formats: Sequence[Format]) -> Iterator[Sentence]:
    """The sentences under `path`, each file in the first of `formats` that its start fits."""
    for _, file in formats[0].files(path):
        yield from map(Sentence.as_target_text, _find_format(file, formats).read(file))


def _find_format(file: Path, formats: Sequence[Format]) -> Format:
    causes = []
    for layout in formats:
        try:
            next(layout.read_file(file), None)
            return layout
        except InputError as error:
            causes.append(str(error))
    raise InputError("the target text fits no format:\n  " + "\n  ".join(dict.fromkeys(causes)))
