"""The `DatasetReader` behind every format."""

import logging
import random
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count, islice
from typing import Any, ClassVar

from allennlp.common import Params
from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from advsrl.annotation import Sentence
from advsrl.bio import JOINER, flatten
from advsrl.errors import InputError, one_of
from advsrl.formats import FORMATS
from advsrl.formats.files import DataPath
from advsrl.formats.format import Format
from advsrl.formats.target_text import read_target_text
from advsrl_plugin.data.indexers.features import FeatureIndexer
from advsrl_plugin.data.sentence_field import SentenceField
from advsrl_plugin.data.spacy_features import with_spacy_features
from advsrl_plugin.data.word import Word

logger = logging.getLogger(__name__)


class SentenceReader(DatasetReader):
    """An instance is a sentence with all its predicates: the fields `tokens` and `annotation`.

    The data path `{"labelled": ..., "unlabelled": ...}` adds target text to a corpus.

    # Parameters

    options : Those of the format.
    language : The spaCy language whose rules split raw text.
    pipeline : A spaCy pipeline that supplies the features, in training and in prediction alike.
    frames : FrameNet's frame files, for the lexicon.
    unlabelled_format : That of the target text. By default each file is read as whichever fits of
        this reader's format, `conll2009`, `conll2005`, `srl_jsonl` and `srl_text`.
    max_unlabelled : Reads a fixed random sample of this many target sentences.
    """

    format: ClassVar[str]

    def __init__(
        self,
        token_indexers: dict[str, TokenIndexer] | None = None,
        options: dict[str, Any] | None = None,
        language: str = "en",
        pipeline: str | None = None,
        frames: str | None = None,
        unlabelled_format: str | None = None,
        max_unlabelled: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        self.token_indexers = token_indexers or {"tokens": SingleIdTokenIndexer()}
        self._options = options or {}
        self.language = language
        self._pipeline = pipeline
        self._frames = frames
        self._max_unlabelled = max_unlabelled
        self._unlabelled_formats = [self.format, "conll2009", "conll2005", "srl_jsonl", "srl_text"]
        if unlabelled_format:
            self._unlabelled_formats = [one_of(unlabelled_format, FORMATS, "unlabelled_format")]
        indexers = self.token_indexers.values()
        self._required = {
            i.required for i in indexers if isinstance(i, FeatureIndexer) and i.required
        }

    def _read(self, file_path: Any) -> Iterator[Instance]:
        path = file_path.as_dict(quiet=True) if isinstance(file_path, Params) else file_path
        target_text: Iterable[Sentence] = ()
        if isinstance(path, Mapping) and set(path) == {"labelled", "unlabelled"}:
            if isinstance(path["labelled"], Mapping) and "unlabelled" in path["labelled"]:
                raise InputError('"labelled" has "unlabelled" text inside it: name that only once')
            formats = [self._layout(name) for name in self._unlabelled_formats]
            path, target_text = path["labelled"], read_target_text(path["unlabelled"], formats)
            if self._max_unlabelled is not None:
                random.Random(0).shuffle(target_text := list(target_text))
                del target_text[self._max_unlabelled :]
        sentences = (s for s in chain(self._layout(self.format).read(path), target_text) if s.words)
        frames = self._frame_files(path)
        first, step = self._shard()
        own = _reporting_overlaps(islice(sentences, first, None, step), path)
        for sentence, number in zip(self.with_features(own), count(first, step), strict=False):
            self.check_features(sentence)
            yield self.text_to_instance(sentence, frames, number)

    def _shard(self) -> tuple[int, int]:
        """This process's first sentence and its step. `shard_iterable` forgets the rank in a
        loader worker that was spawned.
        """
        ranks, workers = self.get_distributed_info(), self.get_worker_info()
        first, step = (ranks.global_rank, ranks.world_size) if ranks else (0, 1)
        return (first + step * workers.id, step * workers.num_workers) if workers else (first, step)

    def _layout(self, name: str) -> Format:
        language = {"language": self.language} if name == "srl_text" else {}
        return FORMATS[name].with_options(
            **language | (self._options if name == self.format else {})
        )

    def _frame_files(self, path: DataPath) -> tuple[str, ...]:
        return (self._frames,) if self._frames else ()

    def with_features(self, sentences: Iterable[Sentence]) -> Iterable[Sentence]:
        """The `sentences`, as the model is to see them."""
        return with_spacy_features(sentences, self._pipeline) if self._pipeline else sentences

    def check_features(self, sentence: Sentence) -> None:
        """Raises `InputError` if the model would run without a feature that it reads."""
        if sentence.words and (missing := self._required - sentence.features.keys()):
            source = f"the pipeline {self._pipeline}" if self._pipeline else "the sentence"
            raise InputError(
                f"the model reads the features {sorted(missing)}, and {source} does not give them. "
                "Supply them, or train with a feature_source that raw text has too",
                sentence.place,
            )

    def text_to_instance(
        self, sentence: Sentence, frame_files: tuple[str, ...] = (), number: int = 0
    ) -> Instance:
        """`sentence` has been through `with_features`."""
        tokens: list[Token] = [Word(w, sentence.features, n) for n, w in enumerate(sentence.words)]
        annotation = SentenceField(sentence, frame_files, number)
        return Instance({"tokens": TextField(tokens), "annotation": annotation})

    def apply_token_indexers(self, instance: Instance) -> None:
        instance["tokens"].token_indexers = self.token_indexers  # type: ignore[attr-defined]


def _reporting_overlaps(sentences: Iterable[Sentence], path: Any) -> Iterator[Sentence]:
    overlapping = 0
    for sentence in sentences:
        for predicate in sentence.predicates or ():
            parts = predicate.parts()
            overlapping += len(parts) - sum(p.role.count(JOINER) + 1 for p in flatten(parts))
        yield sentence
    if overlapping:
        logger.warning(
            "%s: %d arguments overlap another of their predicate. A tag sequence cannot hold "
            "them, so they are not learnt; they still count as gold in scoring.",
            path,
            overlapping,
        )
