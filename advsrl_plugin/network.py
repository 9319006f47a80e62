"""The torch form of the network that a `Labeller` calls."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader
from allennlp.models import Model
from allennlp.nn.util import move_to_device
from torch import Tensor

from advsrl.annotation import Sentence
from advsrl.batching import within_budget
from advsrl.errors import InputError
from advsrl.labelling.labeller import Labeller
from advsrl.labelling.network import Scores
from advsrl.labelling.propositions import Propositions
from advsrl_plugin.archives import open_model
from advsrl_plugin.data.indexers.word_pieces import WordPieceIndexer
from advsrl_plugin.data.sentence_field import as_batch
from advsrl_plugin.data.sentence_reader import SentenceReader
from advsrl_plugin.models.adversarial_tagger import AdversarialTagger


class TorchNetwork:
    threads = 1  # torch spreads each product over the cores

    def __init__(self, model: AdversarialTagger, reader: SentenceReader) -> None:
        self._model, self._reader = model, reader
        self._device = model.roles.delta.device
        # On a CPU, a transformer's larger batches spend more on fresh pages of memory than their
        # products gain. An RNN's gain more, since each of its steps has a cost of its own.
        has_pieces = any(isinstance(i, WordPieceIndexer) for i in reader.token_indexers.values())
        self._max_words = 16_000 if self._device.type != "cpu" else 1000 if has_pieces else 4000
        # Larger groups of propositions outgrow the memory that a CPU's allocator reuses.
        self.max_tokens = 48_000 if self._device.type != "cpu" else 3000

    def prepare(self, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        prepared = list(self._reader.with_features(sentences))
        for sentence in prepared:
            self._reader.check_features(sentence)
        return prepared

    def batches(self, sentences: Sequence[Sentence]) -> Iterable[list[int]]:
        lengths = [len(sentence.words) for sentence in sentences]
        order = sorted(range(len(lengths)), key=lengths.__getitem__)
        return within_budget(order, lengths, self._max_words)

    @torch.no_grad()
    def encode(self, batch: Sequence[Sentence], detect: bool) -> tuple[Tensor, np.ndarray | None]:
        instances = [self._reader.text_to_instance(sentence) for sentence in batch]
        for instance in instances:
            self._reader.apply_token_indexers(instance)
        tokens = as_batch(instances, self._model.vocab, -1)["tokens"]
        for name, indexer in self._reader.token_indexers.items():
            # Word pieces are laid out on the host, so they need not go to the device and back.
            stays = ("pieces", "counts") if isinstance(indexer, WordPieceIndexer) else ()
            moved = {key: tensor for key, tensor in tokens[name].items() if key not in stays}
            tokens[name] |= move_to_device(moved, self._device)
        words, target_logits = self._model.encode(tokens, detect)
        return words, None if target_logits is None else target_logits.numpy(force=True)

    @torch.no_grad()
    def score(self, features: Tensor, propositions: Propositions) -> Scores:
        return self._model.on_host(self._model.score(features, propositions))


def labeller_of(model: Model, reader: DatasetReader, **options: Any) -> Labeller:
    """`options` are those of the `Labeller`."""
    if not (isinstance(model, AdversarialTagger) and isinstance(reader, SentenceReader)):
        raise ConfigurationError("Labelling needs an adversarial_tagger and an SRL reader.")
    network = TorchNetwork(model, reader)
    return Labeller(network, model.interpreter, model.decoding(), reader.language, **options)


def load_labeller(model: str | os.PathLike, cuda_device: int, **options: Any) -> Labeller:
    if cuda_device >= torch.cuda.device_count():
        raise InputError(f"there is no GPU {cuda_device}; torch sees {torch.cuda.device_count()}")
    archive = open_model(model, cuda_device)
    return labeller_of(archive.model, archive.validation_dataset_reader, **options)
