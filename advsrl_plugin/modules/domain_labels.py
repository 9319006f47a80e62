"""Which domain the adversary should find a sentence in."""

import zlib
from collections.abc import Sequence

import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from torch import Tensor

from advsrl.annotation import Sentence
from advsrl_plugin.data import namespaces
from advsrl_plugin.data.indexers.clusters import centroids, cluster_labels
from advsrl_plugin.modules.losses import IGNORE


class DomainLabels(Registrable):
    num_domains: int

    def __call__(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Tensor:
        """Shape: (sentences,)."""
        raise NotImplementedError


@DomainLabels.register("clusters")
class ClusterDomains(DomainLabels):
    """The clusters of the `domain_cluster` indexer."""

    def __init__(self, vocab: Vocabulary) -> None:
        self.num_domains = len(centroids(vocab))

    def __call__(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Tensor:
        return cluster_labels(tokens)


@DomainLabels.register("gold")
class GoldDomains(DomainLabels):
    """Each sentence's own domain. One that training did not have is left out of the loss."""

    def __init__(self, vocab: Vocabulary) -> None:
        self._ids = {name: n for n, name in enumerate(namespaces.labels(vocab, namespaces.DOMAINS))}
        self.num_domains = len(self._ids)

    def __call__(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Tensor:
        return torch.tensor([self._ids.get(s.domain or "", IGNORE) for s in sentences])


@DomainLabels.register("source_target")
class SourceTargetDomains(DomainLabels):
    """0 for the labelled data, and 1 for the unlabelled target text (Yang et al. 2019)."""

    num_domains = 2

    def __init__(self, vocab: Vocabulary) -> None:
        if Sentence(()).as_target_text().domain not in namespaces.labels(vocab, namespaces.DOMAINS):
            raise ConfigurationError("source_target domains need unlabelled target text.")

    def __call__(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Tensor:
        return torch.tensor([int(sentence.is_target_text) for sentence in sentences])


@DomainLabels.register("random")
class RandomDomains(DomainLabels):
    """A control: each sentence always gets the same label, which says nothing about it."""

    def __init__(self, num_domains: int = 5) -> None:
        self.num_domains = num_domains

    def __call__(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Tensor:
        hashes = (zlib.crc32(" ".join(sentence.words).encode()) for sentence in sentences)
        return torch.tensor([value % self.num_domains for value in hashes])
