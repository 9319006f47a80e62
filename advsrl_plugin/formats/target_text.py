"""The unlabelled text that a model adapts to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from advsrl_plugin.annotation import TARGET_DOMAIN, Predicate, Sentence
from advsrl_plugin.errors import InputError
from advsrl_plugin.formats.files import DataPath
from advsrl_plugin.formats.format import Format


def read_target_text(path: DataPath, formats: Sequence[Format]) -> Iterator[Sentence]:
    """The sentences under `path`, each file in the first of `formats` that its start fits.

    Marked predicates stay marked, but any labels are removed, so none can reach training.
    """
    for _, file in formats[0].files(path):
        layout = next((f for f in formats[:-1] if _starts_as(f, file)), formats[-1])
        for sentence in layout.read(file):
            marked = sentence.predicates and tuple(Predicate(p.target) for p in sentence.predicates)
            yield replace(sentence, predicates=marked, domain=TARGET_DOMAIN)


def _starts_as(layout: Format, file: Path) -> bool:
    try:
        return next(layout.read_file(file), None) is not None
    except InputError:
        return False
