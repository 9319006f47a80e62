"""Where word vectors come from. A source is read once, when the vocabulary is built."""

import hashlib
from pathlib import Path

import numpy as np
import spacy
import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from allennlp.data import Vocabulary
from transformers import AutoModel, AutoTokenizer

from advsrl.errors import InputError, quote
from advsrl.formats.files import read_lines
from advsrl_plugin.data.attachments import attach, attached, is_attached
from advsrl_plugin.data.vector_table import VectorTable


class VectorSource(Registrable):
    """Sources of the same type and `name` share one table in the vocabulary."""

    def __init__(self, name: str) -> None:
        self.name = name
        digest = hashlib.sha256(f"{type(self).__name__} {name}".encode()).hexdigest()
        self._attachment = f"vectors_{digest[:12]}"

    def load(self) -> VectorTable:
        raise NotImplementedError

    def store(self, vocab: Vocabulary) -> None:
        if not is_attached(vocab, self._attachment):
            attach(vocab, self._attachment, self.load().to_arrays())

    def table(self, vocab: Vocabulary) -> VectorTable:
        return attached(vocab, self._attachment, VectorTable.from_arrays)


@VectorSource.register("text_file")
class TextFileVectors(VectorSource):
    """A GloVe or word2vec text file, which may be gzipped. `name` is its path or URL."""

    def load(self) -> VectorTable:
        path = Path(cached_path(self.name) if "://" in self.name else self.name).expanduser()
        rows: dict[str, int] = {}
        vectors: list[np.ndarray] = []
        dim = 0
        for number, line in enumerate(read_lines(path), 1):
            fields = line.rstrip("\n\t ").replace("\t", " ").split(" ")
            if fields == [""]:
                continue
            if not dim and len(fields) == 2 and all(field.isdecimal() for field in fields):
                dim = int(fields[1])  # word2vec's header: the number of words, and their width
                continue
            dim = dim or len(fields) - 1
            try:
                word, vector = _parse_row(fields, dim)
            except ValueError:
                cause = f"expected a word and {dim or 'its'} numbers, found {quote(line)}"
                raise InputError(cause, path, number) from None
            rows.setdefault(word, len(vectors))
            vectors.append(vector)
        if not vectors:
            raise InputError("the file holds no vectors", path)
        return VectorTable(np.stack(vectors), rows)


def _parse_row(fields: list[str], dim: int) -> tuple[str, np.ndarray]:
    word = fields[:-dim]  # a few of GloVe's words have spaces in them
    vector = np.array(fields[-dim:], dtype=np.float32)
    too_wide = len(word) > 1 and "." in word[-1] and word[-1].strip("-.0123456789e") == ""
    if not word or (too_wide and word[-1].strip(".")) or not (np.abs(vector) < 6e4).all():
        raise ValueError
    return " ".join(word), vector.astype(np.float16)


@VectorSource.register("spacy")
class SpacyVectors(VectorSource):
    """The static vectors of a spaCy pipeline. `name` is its package or folder."""

    def load(self) -> VectorTable:
        vocab = spacy.load(self.name).vocab
        rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
        if not rows:
            raise ConfigurationError(f"{self.name} has no word vectors: take an _md or _lg model")
        return VectorTable(np.asarray(vocab.vectors.data), rows)


@VectorSource.register("transformer")
class TransformerVectors(VectorSource):
    """The input embeddings of a transformer. `name` is its name on the hub, or its folder."""

    def load(self) -> VectorTable:
        tokenizer = AutoTokenizer.from_pretrained(self.name).backend_tokenizer
        tokenizer.no_padding()
        with torch.random.fork_rng(devices=[]):  # --recover skips this, and must draw the same
            model = AutoModel.from_pretrained(self.name, dtype="float32")
        embeddings = model.get_input_embeddings()
        return VectorTable(embeddings.weight.detach().numpy(), tokenizer=tokenizer.to_str())
