"""Labels for raw text, from a stronger model."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import batched
from pathlib import Path

from allennlp.common import Tqdm
from filelock import FileLock

import advsrl
from advsrl.annotation import Sentence
from advsrl.formats import srl_jsonl
from advsrl.formats.files import drafted
from advsrl.loading import fingerprint
from advsrl_plugin.devices import working_device

TAUGHT = "taught"
"""The domain of the sentences that a teacher has labelled."""
_SENTENCES_IN_A_FILE = 500


class Teacher:
    """It keeps its labels in `folder`, where a recovered run or another worker finds them."""

    def __init__(self, model: str, folder: Path | None, task: str | None, verbs_only: bool) -> None:
        self._model, self._folder, self._task, self._verbs_only = model, folder, task, verbs_only
        self._fingerprint = fingerprint(model)

    @cached_property
    def _labeller(self) -> advsrl.Labeller:
        # A student that saw only the likely arguments would learn to leave arguments out.
        labeller = advsrl.load(self._model, cuda_device=working_device(), min_confidence=0)
        if self._task not in (None, task := labeller.tables.task):
            cause = f"the teacher labels {task}, and the training data holds {self._task}"
            raise advsrl.InputError(cause, self._model)
        return labeller

    def label(self, text: Sequence[Sentence]) -> Iterator[Sentence]:
        bare = [Sentence(s.words, s.predicates, domain=TAUGHT) for s in text if s.words]
        chunks = list(batched(bare, _SENTENCES_IN_A_FILE, strict=False))
        for chunk in Tqdm.tqdm(chunks, desc=f"labelling with {self._model}"):
            yield from self._kept(chunk, self._folder) if self._folder else self._label(chunk)

    def _label(self, chunk: Sequence[Sentence]) -> list[Sentence]:
        taught = []
        for given, sentence in zip(chunk, self._labeller.label(chunk), strict=True):
            predicates = sentence.predicates or ()
            if self._verbs_only and given.predicates is None:
                predicates = tuple(predicate for predicate in predicates if predicate.may_be_verb)
            taught.append(replace(sentence, predicates=predicates, features={}))
        return taught

    def _kept(self, chunk: Sequence[Sentence], folder: Path) -> Iterator[Sentence]:
        key = repr((self._fingerprint, self._verbs_only, list(map(srl_jsonl.write, chunk))))
        path = folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.jsonl"
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            if not path.exists():
                with drafted(path) as draft:
                    draft.write_text("".join(map(srl_jsonl.write, self._label(chunk))), "utf-8")
        return srl_jsonl.read(path)
