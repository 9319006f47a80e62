"""File layouts. Each turns a file into `Sentence`s, and a `Sentence` into text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from advsrl_plugin.annotation import Sentence
from advsrl_plugin.errors import InputError
from advsrl_plugin.formats import conll2005, srl_jsonl
from advsrl_plugin.formats.files import DataPath, find_files, stem


@dataclass(frozen=True)
class Format:
    read_file: Callable[[Path], Iterator[Sentence]]
    write: Callable[[Sentence], str]
    """One sentence's text. Raises `ValueError` for a sentence that the layout cannot hold."""
    select: Callable[[Sequence[Path]], list[Path]] = list
    """Which of a data path's files `read_file` is called on."""

    def read(self, path: DataPath) -> Iterator[Sentence]:
        """Every sentence under `path`.

        Its domain is its key in a map of paths, else what the file says, else the file's name.
        """
        parts = list(path.items()) if isinstance(path, Mapping) and path else [(None, path)]
        files = [(name, file) for name, part in parts for file in self.select(find_files(part))]
        for name, file in files:
            sentence, default = None, stem(file)
            for sentence in self.read_file(file):
                yield replace(sentence, domain=name or sentence.domain or default)
            if sentence is None:
                raise InputError("the file holds no sentences", file)


FORMATS = {
    "conll2005": Format(conll2005.read, conll2005.write, conll2005.select),
    "srl_jsonl": Format(srl_jsonl.read, srl_jsonl.write),
}
