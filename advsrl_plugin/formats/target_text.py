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
        for sentence in _find_format(file, formats).read(file):
            marked = sentence.predicates and tuple(Predicate(p.target) for p in sentence.predicates)
            yield replace(sentence, predicates=marked, domain=TARGET_DOMAIN)


def _find_format(file: Path, formats: Sequence[Format]) -> Format:
    causes = []
    for layout in formats:
        try:
            next(layout.read_file(file), None)
            return layout
        except InputError as error:
            causes.append(str(error))
    raise InputError("the target text fits no format:\n  " + "\n  ".join(dict.fromkeys(causes)))
