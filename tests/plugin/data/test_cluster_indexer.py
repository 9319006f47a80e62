import numpy as np
import pytest
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, Token, Vocabulary
from allennlp.nn.util import get_text_field_mask
from sklearn.cluster import KMeans

from advsrl_plugin import DomainClusterIndexer, FittedVocabulary, cluster_labels
from advsrl_plugin.data.readers import Conll2005Reader
from advsrl_plugin.data.vector_sources import TextFileVectors
from tests.helpers import DEV, TRAIN, read


def make_reader(vectors, **options):
    indexer = DomainClusterIndexer(TextFileVectors(str(vectors)), **options)
    return Conll2005Reader({"domain": indexer})


def test_new_sentences_go_where_scikit_learn_puts_them(vectors):
    rows = (line.split() for line in vectors.read_text(encoding="utf-8").splitlines())
    table = {word: np.array(row, dtype="f2").astype("f4") for word, *row in rows}

    def points(sentences):
        return np.stack([np.mean([table[w.lower()] for w in words], axis=0) for words in sentences])

    k_means = KMeans(5, init="k-means++", n_init=10, random_state=0)
    k_means.fit(points(sorted(sentence.words for sentence in read(TRAIN))))
    expected = k_means.predict(points(sentence.words for sentence in read(DEV)))

    reader = make_reader(vectors)
    batch = Batch(reader.read(DEV))
    batch.index_instances(FittedVocabulary.fit(reader.read(TRAIN)))
    tokens = batch.as_tensor_dict()["tokens"]
    assert cluster_labels(tokens).tolist() == expected.tolist()
    assert len(set(expected)) > 1
    assert get_text_field_mask(tokens).sum(dim=1).tolist() == [len(s.words) for s in read(DEV)]


def test_the_order_of_the_sentences_changes_neither_ids_nor_clusters(vectors):
    instances = list(make_reader(vectors).read(TRAIN))
    first, second = FittedVocabulary.fit(instances), FittedVocabulary.fit(instances[::-1])
    for namespace in first.get_namespaces():
        tokens = first.get_index_to_token_vocabulary(namespace)
        assert tokens == second.get_index_to_token_vocabulary(namespace)


def test_errors_say_what_to_do(vectors):
    with pytest.raises(ConfigurationError, match="Cannot find 50 clusters among 30"):
        FittedVocabulary.fit(make_reader(vectors, num_clusters=50).read(DEV))
    indexer = DomainClusterIndexer(TextFileVectors(str(vectors)))
    with pytest.raises(ConfigurationError, match='"type": "fitted"'):
        indexer.tokens_to_indices([Token("cat")], Vocabulary())
