"""The `DatasetReader` behind every format."""

import logging
import random
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, count, filterfalse, islice
from pathlib import Path
from typing import Any, ClassVar

from allennlp.common import Params
from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer
from spacy.util import get_lang_class

from advsrl.annotation import Sentence
from advsrl.bio import JOINER, flatten
from advsrl.errors import InputError, one_of, quote
from advsrl.formats import FORMATS
from advsrl.formats.files import DataPath
from advsrl.formats.format import Format
from advsrl.formats.target_text import read_target_text
from advsrl.lexicon import word_class_of
from advsrl_plugin.data.indexers.features import FeatureIndexer
from advsrl_plugin.data.sentence_field import SentenceField
from advsrl_plugin.data.spacy_features import with_spacy_features
from advsrl_plugin.data.teaching import Teacher
from advsrl_plugin.data.word import Word

logger = logging.getLogger(__name__)


class SentenceReader(DatasetReader):
    """An instance is a sentence with all its predicates: the fields `tokens` and `annotation`.

    Beside the usual data paths, it takes these, which the configs write:

        {"labelled": ..., "unlabelled": ...}    a corpus, and target text for an adversary
        {"labelled": ..., "taught": ...}        a corpus, and text for the `teacher` to label
        {"held_out_of": ...}, {"rest_of": ...}  a fixed tenth of a corpus, and the rest of it

    # Parameters

    options : Those of the format.
    language : The spaCy language whose rules split raw text.
    pipeline : A spaCy pipeline that supplies the features, in training and in prediction alike.
    frames : FrameNet's frame files or PropBank's rolesets, for the lexicon.
    unlabelled_format : That of the target text. By default each file is read as whichever fits of
        this reader's format, `conll2009`, `conll2005`, `srl_jsonl` and `srl_text`.
    max_unlabelled : Reads a fixed random sample of this many target sentences.
    teacher : Any model that `advsrl.load` takes.
    taught_folder : Where the teacher's labels are kept, by default `taught` in the run's folder.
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
        teacher: str | None = None,
        taught_folder: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        self.token_indexers = token_indexers or {"tokens": SingleIdTokenIndexer()}
        self._options = options or {}
        self.language = _known_language(language)
        self._teacher = teacher
        beside_run = self.serialization_dir and Path(self.serialization_dir, "taught")
        self._taught_folder = Path(taught_folder) if taught_folder else beside_run or None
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
        sentences = (sentence for sentence in self.sentences(path) if sentence.words)
        corpus = _corpus_of(path)
        frames = self._frame_files(corpus) if corpus else ()
        first, step = self._shard()
        shard = _reporting_overlaps(islice(sentences, first, None, step), path)
        for sentence, number in zip(self.with_features(shard), count(first, step), strict=False):
            self.check_features(sentence)
            yield self.text_to_instance(sentence, frames, number)

    def sentences(self, path: Any) -> Iterator[Sentence]:
        """All that a data path holds, before they become instances."""
        match path:
            case {"labelled": {"unlabelled": _}, "unlabelled": _}:
                raise InputError('"labelled" has "unlabelled" text inside it: name that only once')
            case {"labelled": corpus, "unlabelled": text} if len(path) == 2:
                yield from chain(self.sentences(corpus), self.target_text(text))
            case {"labelled": corpus, "taught": text} if len(path) == 2:
                gold = list(self.sentences(corpus)) if corpus else []
                yield from chain(gold, self._teacher_for(gold).label(self.target_text(text)))
            case {"held_out_of": corpus}:
                yield from filter(_is_held_out, self.sentences(corpus))
            case {"rest_of": corpus}:
                yield from filterfalse(_is_held_out, self.sentences(corpus))
            case _:
                yield from self._layout(self.format).read(path)

    def target_text(self, path: DataPath) -> list[Sentence]:
        formats = [self._layout(name) for name in self._unlabelled_formats]
        sentences = list(read_target_text(path, formats))
        if self._max_unlabelled is not None:
            random.Random(0).shuffle(sentences)
        return sentences[: self._max_unlabelled]

    def _teacher_for(self, gold: list[Sentence]) -> Teacher:
        """Beside a corpus that marks verbs alone, it must not teach that nouns are predicates."""
        if self._teacher is None:
            raise InputError('"taught" text needs the reader\'s argument "teacher"')
        classes = {word_class_of(s, p) for s in gold for p in s.predicates or ()}
        task = FORMATS[self.format].task
        verbs_only = classes - {None} == {"verb"} or (classes == {None} and task == "spans")
        return Teacher(self._teacher, self._taught_folder, task, verbs_only)

    def _shard(self) -> tuple[int, int]:
        """This process's first sentence and its step. `shard_iterable` forgets the rank in a
        loader worker that was spawned.
        """
        ranks, workers = self.get_distributed_info(), self.get_worker_info()
        first, step = (ranks.global_rank, ranks.world_size) if ranks else (0, 1)
        return (first + step * workers.id, step * workers.num_workers) if workers else (first, step)

    def _layout(self, name: str) -> Format:
        language = {"language": self.language} if name == "srl_text" else {}
        options = {k: v for k, v in self._options.items() if name == self.format or k == "encoding"}
        return FORMATS[name].with_options(**language | options)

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


def _known_language(code: str) -> str:
    try:
        get_lang_class(code)
    except ImportError:
        cause = f"language must be a code that spaCy knows, such as en or fr, found {quote(code)}"
        raise InputError(cause) from None
    return code


def _is_held_out(sentence: Sentence) -> bool:
    """By its words, so that a sentence which is repeated is never on both sides."""
    return zlib.crc32(" ".join(sentence.words).encode()) % 10 == 0


def _corpus_of(path: Any) -> Any:
    """The data path of the labelled corpus."""
    match path:
        case {"labelled": inner} if len(path) == 2 and path.keys() & {"unlabelled", "taught"}:
            return _corpus_of(inner)
        case {"held_out_of": inner} | {"rest_of": inner}:
            return inner
    return path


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
