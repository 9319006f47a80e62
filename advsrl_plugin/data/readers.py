"""A `DatasetReader` for each format."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Optional

from allennlp.common import Params
from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from advsrl_plugin.annotation import Sentence
from advsrl_plugin.bio import without_overlaps
from advsrl_plugin.data.sentence_field import SentenceField
from advsrl_plugin.formats import FORMATS

logger = logging.getLogger(__name__)

_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


class SentenceReader(DatasetReader):
    """An instance is a sentence with all its predicates: the fields `tokens` and `annotation`.

    # Parameters

    language : The spaCy language whose rules split raw text when the model predicts.
    """

    format: ClassVar[str]

    def __init__(
        self,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        language: str = "en",
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        self._token_indexers = token_indexers or {"tokens": SingleIdTokenIndexer()}
        self.language = language

    def _read(self, file_path: Any) -> Iterator[Instance]:
        path = file_path.as_dict(quiet=True) if isinstance(file_path, Params) else file_path
        sentences = (s for s in FORMATS[self.format].read(path) if s.words)
        for sentence in _reporting_overlaps(self.shard_iterable(sentences), path):
            yield self.text_to_instance(sentence)

    def text_to_instance(self, sentence: Sentence) -> Instance:
        tokens = [Token(word.translate(_STRAIGHT_QUOTES)) for word in sentence.words]
        return Instance({"tokens": TextField(tokens), "annotation": SentenceField(sentence)})

    def apply_token_indexers(self, instance: Instance) -> None:
        instance["tokens"].token_indexers = self._token_indexers  # type: ignore[attr-defined]


def _reporting_overlaps(sentences: Iterable[Sentence], path: Any) -> Iterator[Sentence]:
    overlapping = 0
    for sentence in sentences:
        for predicate in sentence.predicates or ():
            pieces = predicate.pieces()
            overlapping += len(pieces) - len(without_overlaps(pieces))
        yield sentence
    if overlapping:
        logger.warning(
            "%s: %d arguments overlap another of their predicate. A tag sequence cannot hold "
            "them, so they are not learnt; they still count as gold in scoring.",
            path,
            overlapping,
        )


@DatasetReader.register("conll2005")
class Conll2005Reader(SentenceReader):
    format = "conll2005"


@DatasetReader.register("srl_jsonl")
class SrlJsonlReader(SentenceReader):
    format = "srl_jsonl"
