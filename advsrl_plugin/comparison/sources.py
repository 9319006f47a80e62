"""The sentences that a config reads. No teacher is run, and no model is loaded."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from typing import Any

from allennlp.common import Params
from allennlp.data import DatasetReader

from advsrl.annotation import Sentence
from advsrl.errors import InputError
from advsrl.formats.files import DataPath
from advsrl.formats.json_checks import Json
from advsrl_plugin.data.sentence_reader import SentenceReader

SOURCES = ("training", "unlabelled", "taught")


def training_sentences(config: Json) -> Iterator[tuple[str, Sentence]]:
    """Each sentence of `train_data_path`, after which of the `SOURCES` it is in."""
    reader = _reader(config["dataset_reader"])
    sentences = ((source, s) for source, s in _parts(reader, config["train_data_path"]) if s.words)
    return islice(sentences, reader.max_instances)


def evaluation_sentences(config: Json, path: DataPath) -> Iterator[Sentence]:
    """Those of a dev or test set."""
    reader = _reader(config.get("validation_dataset_reader") or config["dataset_reader"])
    return reader.sentences(path)


def _parts(reader: SentenceReader, path: Any) -> Iterator[tuple[str, Sentence]]:
    match path:
        case {"labelled": corpus} if len(path) == 2 and path.keys() & {"unlabelled", "taught"}:
            [source] = path.keys() - {"labelled"}
            yield from _parts(reader, corpus) if corpus else ()
            yield from ((source, sentence) for sentence in reader.target_text(path[source]))
        case _:
            yield from (("training", sentence) for sentence in reader.sentences(path))


def _reader(config: Json) -> SentenceReader:
    reader = DatasetReader.from_params(Params(deepcopy(config) | {"token_indexers": None}))
    if not isinstance(reader, SentenceReader):
        raise InputError(f"expected the reader of one of advsrl's formats, found {config['type']}")
    return reader
