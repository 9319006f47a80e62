"""Unsupervised domain inference (Marzinotto et al. 2019, section 3.4)."""

import logging
from collections.abc import Sequence

import numpy as np
from allennlp.common.checks import ConfigurationError
from allennlp.data import IndexedTokenList, TextFieldTensors, Token, TokenIndexer, Vocabulary
from sklearn.cluster import KMeans
from torch import Tensor

from advsrl_plugin.data.attachments import attach, attached
from advsrl_plugin.data.indexers.fitted import FittedIndexer
from advsrl_plugin.data.vector_sources import VectorSource

logger = logging.getLogger(__name__)

_NO_SPLIT = 0.8
"""The share of the training words in one cluster from which an adversary has little to find."""


@TokenIndexer.register("domain_cluster")
class DomainClusterIndexer(FittedIndexer):
    """Puts each sentence in the k-means cluster nearest to the direction of its mean word vector,
    as seen from the mean of all training words.

    The mean itself will not do. Its spread grows as a sentence gets shorter, so k-means would
    spend its clusters on a few headings of one word, and leave all other sentences in one.

    Pair it with the `empty` embedder, and read its output with `cluster_labels`.
    """

    def __init__(
        self,
        vectors: VectorSource,
        num_clusters: int = 5,
        restarts: int = 10,
        seed: int = 0,
        token_min_padding_length: int = 0,
    ) -> None:
        super().__init__(token_min_padding_length)
        self._vectors = vectors
        self._num_clusters = num_clusters
        self._restarts = restarts
        self._seed = seed

    def fit(self, sentences: Sequence[Sequence[str]], vocab: Vocabulary) -> None:
        self._vectors.store(vocab)
        table = self._vectors.table(vocab)
        means = np.stack([table.mean(words) for words in sentences])
        lengths = np.array([len(words) for words in sentences], dtype=means.dtype)
        centre = np.average(means, axis=0, weights=lengths)
        points = _directions(means, centre)
        if (distinct := len({mean.tobytes() for mean in means})) < self._num_clusters:
            raise ConfigurationError(
                f"Cannot find {self._num_clusters} clusters among {distinct} distinct sentence "
                f"vectors. Does {self._vectors.name} have the training data's words?"
            )
        k_means = KMeans(
            self._num_clusters, init="k-means++", n_init=self._restarts, random_state=self._seed
        ).fit(points, sample_weight=lengths)
        attach(vocab, "clusters", {"centroids": k_means.cluster_centers_, "centre": centre})
        self._report(np.bincount(k_means.labels_, lengths) / lengths.sum())

    def _report(self, shares: np.ndarray) -> None:
        listed = ", ".join(f"{share:.0%}" for share in shares)
        logger.info("The clusters hold %s of the training words.", listed)
        if shares.max() >= _NO_SPLIT:
            logger.warning(
                "The training data has no split into domains: its clusters hold %s of the words, "
                "so an adversary has next to nothing to remove. Check that %s has the data's "
                "words, or give the adversary unlabelled target text or gold domains.",
                listed,
                self._vectors.name,
            )

    def cluster(self, words: Sequence[str], vocab: Vocabulary) -> int:
        """The cluster of any sentence, counted from 0."""
        point, fitted = self._vectors.table(vocab).mean(words), attached(vocab, "clusters", dict)
        if "centre" in fitted:  # older archives clustered the means themselves
            point = _directions(point, fitted["centre"])
        return int(np.square(fitted["centroids"] - point).sum(axis=1).argmin())

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        pass

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        # On every token and counted from 1, since AllenNLP may take any indexer's zeros as padding.
        cluster = self.cluster([token.ensure_text() for token in tokens], vocabulary)
        return {"domain_cluster": [cluster + 1] * len(tokens)}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"domain_cluster": []}


def _directions(means: np.ndarray, centre: np.ndarray) -> np.ndarray:
    offsets = means - centre
    return offsets / np.linalg.norm(offsets, axis=-1, keepdims=True).clip(min=1e-12)


def centroids(vocab: Vocabulary) -> np.ndarray:
    """Shape: (clusters, vector width)."""
    return attached(vocab, "clusters", dict)["centroids"]


def cluster_labels(tokens: TextFieldTensors) -> Tensor:
    """Each sentence's cluster, from a batch of a `TextField`. Shape: (batch,)."""
    for tensors in tokens.values():
        if "domain_cluster" in tensors:
            return tensors["domain_cluster"][:, 0] - 1
    raise ConfigurationError("Domains from clusters need a domain_cluster token indexer.")
