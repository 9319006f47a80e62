"""A file layout, and reading it from any data path."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from advsrl.annotation import Sentence
from advsrl.errors import InputError, quote
from advsrl.formats.files import DataPath, find_files, stem


@dataclass(frozen=True)
class Format:
    task: str | None
    """`spans`, `dependencies` or `frames`, if the layout says which it holds."""
    read_file: Callable[..., Iterator[Sentence]]
    write_sentence: Callable[..., str] | None = None
    simplifications: Sequence[Callable[[Sentence], Sentence]] = ()
    select: Callable[[Sequence[Path]], list[Path]] = list
    """Which of a data path's files `read_file` is called on."""
    companions: Callable[..., list[Path]] = lambda file: []
    """The other files that `read_file` may open for one of those."""
    has_empty_files: bool = False
    """Whether a release has files without sentences among the others."""

    def read(self, path: DataPath) -> Iterator[Sentence]:
        """Every sentence under `path`.

        Its domain is its key in a map of paths, else what the file says, else the file's name.
        """
        is_empty = True
        for name, file in self.files(path):
            sentence, default = None, stem(file)
            for sentence in self.read_file(file):
                # Nothing else has the sentence yet, and a checked copy would slow reading by 15%.
                object.__setattr__(sentence, "domain", name or sentence.domain or default)
                yield sentence
            if sentence is None and not self.has_empty_files:
                raise InputError("the file holds no sentences", file)
            is_empty = is_empty and sentence is None
        if is_empty:
            raise InputError("the file holds no sentences, nor does any other of the path", file)

    def files(self, path: DataPath) -> list[tuple[str | None, Path]]:
        """The files under `path`, each with its key if `path` is a map."""
        parts = list(path.items()) if isinstance(path, Mapping) and path else [(None, path)]
        return [(name, file) for name, part in parts for file in self.select(find_files(part))]

    def inputs(self, path: DataPath) -> list[Path]:
        """Every file that `path` names, or that reading it may open."""
        selected = [file for _, file in self.files(path)]
        named = find_files(list(path.values()) if isinstance(path, Mapping) else path)
        return [*named, *selected, *(other for file in selected for other in self.companions(file))]

    def write(self, sentence: Sentence) -> str:
        """One sentence's text. Raises `ValueError` if the layout cannot hold its shape."""
        if self.write_sentence is None:
            raise ValueError("this format can only be read")
        return self.write_sentence(sentence)

    def fit(self, sentence: Sentence) -> Sentence:
        """The sentence without the spans and spaces that `write` refuses."""
        for simplify in self.simplifications:
            sentence = simplify(sentence)
        return sentence

    def with_options(self, **options: Any) -> Format:
        """The same layout with arguments for its reader, and for its writer if that takes them."""
        if unknown := options.keys() - (known := _option_names(self.read_file)):
            raise InputError(f"unknown option {min(unknown)!r}; this format has {sorted(known)}")
        if not isinstance(options.get("partial"), bool | None):
            raise InputError(f"partial must be true or false, found {quote(options['partial'])}")
        return replace(
            self,
            read_file=_given(self.read_file, options),
            write_sentence=self.write_sentence and _given(self.write_sentence, options),
            companions=_given(self.companions, options),
        )


def _given(function: Callable, options: Mapping[str, Any]) -> Callable:
    """`function` with those of the `options` that it takes."""
    return partial(function, **{k: options[k] for k in _option_names(function) & options.keys()})


def _option_names(function: Callable) -> set[str]:
    return set(list(inspect.signature(function).parameters)[1:])
