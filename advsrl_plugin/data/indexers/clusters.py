"""Unsupervised domain inference (Marzinotto et al. 2019, section 3.4)."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from allennlp.common.checks import ConfigurationError
from allennlp.data import IndexedTokenList, TextFieldTensors, Token, TokenIndexer, Vocabulary
from sklearn.cluster import KMeans
from torch import Tensor

from advsrl_plugin.data.attachments import attach, attached
from advsrl_plugin.data.indexers.fitted import FittedIndexer
from advsrl_plugin.data.vector_sources import VectorSource

_CENTROIDS = itemgetter("centroids")


@TokenIndexer.register("domain_cluster")
class DomainClusterIndexer(FittedIndexer):
    """Puts each sentence in the k-means cluster nearest to its mean word vector.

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
        points = np.stack([table.mean(words) for words in sentences])
        if (distinct := len({point.tobytes() for point in points})) < self._num_clusters:
            raise ConfigurationError(
                f"Cannot find {self._num_clusters} clusters among {distinct} distinct sentence "
                f"vectors. Does {self._vectors.name} have the training data's words?"
            )
        k_means = KMeans(
            self._num_clusters, init="k-means++", n_init=self._restarts, random_state=self._seed
        )
        attach(vocab, "clusters", {"centroids": k_means.fit(points).cluster_centers_})

    def cluster(self, words: Sequence[str], vocab: Vocabulary) -> int:
        """The cluster of any sentence, counted from 0."""
        differences = centroids(vocab) - self._vectors.table(vocab).mean(words)
        return int(np.square(differences).sum(axis=1).argmin())

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        pass

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        # On every token and counted from 1, since AllenNLP may take any indexer's zeros as padding.
        cluster = self.cluster([token.ensure_text() for token in tokens], vocabulary)
        return {"domain_cluster": [cluster + 1] * len(tokens)}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"domain_cluster": []}


def centroids(vocab: Vocabulary) -> np.ndarray:
    """Shape: (clusters, vector width)."""
    return attached(vocab, "clusters", _CENTROIDS)


def cluster_labels(tokens: TextFieldTensors) -> Tensor:
    """Each sentence's cluster, from a batch of a `TextField`. Shape: (batch,)."""
    for tensors in tokens.values():
        if "domain_cluster" in tensors:
            return tensors["domain_cluster"][:, 0] - 1
    raise ConfigurationError("Domains from clusters need a domain_cluster token indexer.")
