"""A labeller as a spaCy pipeline component. `advsrl_spacy` has its factory."""

import logging
import multiprocessing
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, Token
from spacy.util import minibatch

from advsrl.annotation import MAX_WORDS, Predicate, Sentence
from advsrl.errors import quote
from advsrl.formats import rolesets
from advsrl.formats.json_checks import Json
from advsrl.labelling.labeller import Labeller
from advsrl.loading import load, locate
from advsrl.text.splitter import sentence_tokens

logger = logging.getLogger(__name__)

_SAVED_FOLDER, _SAVED_ARCHIVE = "model", "model.tar.gz"


class RoleLabeller:
    """Labels a `Doc`'s own tokens and sentences, and has `store` keep the propositions.

    The model is loaded at the first `Doc`. A saved pipeline brings its own copy, but spaCy hands
    that over only after it has made the component, from a path that may no longer exist.
    """

    def __init__(
        self, model: str, options: dict[str, Any], store: Callable[[Doc, list[Json]], None]
    ) -> None:
        self._model, self._options, self._store = model, options, store

    @cached_property
    def labeller(self) -> Labeller:
        # The workers of `nlp.pipe(n_process=...)` share the cores among themselves.
        threads = {"threads": 1} if multiprocessing.parent_process() else {}
        return load(self._model, **threads | self._options)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "labeller"}

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            split = [list(filter(_within_limit, sentence_tokens(doc))) for doc in batch]
            sentences = [Sentence(tuple([t.text for t in s])) for found in split for s in found]
            labelled = iter(self.labeller.label(sentences))
            for doc, found in zip(batch, split, strict=True):
                pairs = [(p, tokens) for tokens in found for p in next(labelled).predicates or ()]
                self._store(doc, [self._proposition(*pair) for pair in pairs])
                yield doc

    def _proposition(self, predicate: Predicate, tokens: Sequence[Token]) -> Json:
        def chars(start: int, end: int) -> tuple[int, int]:
            return tokens[start].idx, tokens[end - 1].idx + len(tokens[end - 1])

        arguments = [
            self.labeller.glossary(predicate.sense, a.role)
            | {"chars": chars(a.start, a.end), "confidence": a.confidence}
            for a in predicate.arguments or ()
        ]
        return {
            "chars": chars(*predicate.target[0]),
            "sense": predicate.sense,
            "confidence": predicate.confidence,
            "arguments": arguments,
        }

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        """Copies the model and any rolesets, so that the pipeline needs nothing from outside."""
        path, model = Path(path), locate(self._model)
        saved = {_SAVED_FOLDER if model.is_dir() else _SAVED_ARCHIVE: model}
        if listed := self._options.get("rolesets"):
            listed = Path(listed).expanduser()
            saved[rolesets.FILE_NAME] = listed / rolesets.FILE_NAME if listed.is_dir() else listed
        path.mkdir(parents=True, exist_ok=True)
        for name in (_SAVED_FOLDER, _SAVED_ARCHIVE, rolesets.FILE_NAME):
            source, target = saved.get(name), path / name
            if source and target.exists() and target.samefile(source):
                continue  # the pipeline is saved where it was loaded from
            if target.is_dir():
                shutil.rmtree(target)
            target.unlink(missing_ok=True)
            if source:
                source.copy(target)

    def from_disk(self, path: Path, exclude: Iterable[str] = ()) -> RoleLabeller:
        """A pipeline that release 0.3 saved has no copy, and so keeps the path in its config."""
        path = Path(path).absolute()
        for name in (_SAVED_FOLDER, _SAVED_ARCHIVE):
            if (path / name).exists():
                self._model = str(path / name)
        if (path / rolesets.FILE_NAME).exists():
            self._options = self._options | {"rolesets": str(path)}
        vars(self).pop("labeller", None)
        return self


def _within_limit(tokens: Sequence[Token]) -> bool:
    if len(tokens) > MAX_WORDS:
        cause = f"a sentence has {len(tokens)} words, and the limit is {MAX_WORDS}"
        logger.warning(
            "Not labelled, as %s: %s", cause, quote(" ".join(t.text for t in tokens[:20]))
        )
    return len(tokens) <= MAX_WORDS
