import random

import numpy as np
import pytest
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, Token, Vocabulary
from allennlp.nn.util import get_text_field_mask
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from advsrl_plugin import DomainClusterIndexer, FittedVocabulary, cluster_labels
from advsrl_plugin.data.attachments import NON_PADDED_NAMESPACES
from advsrl_plugin.data.readers import Conll2005Reader
from advsrl_plugin.data.vector_sources import TextFileVectors
from tests.helpers import DEV, TRAIN, read


def make_reader(vectors, **options):
    indexer = DomainClusterIndexer(TextFileVectors(str(vectors)), **options)
    return Conll2005Reader({"domain": indexer})


def test_new_sentences_go_where_scikit_learn_puts_them(vectors):
    rows = (line.split() for line in vectors.read_text(encoding="utf-8").splitlines())
    table = {word: np.array(row, dtype="f2").astype("f4") for word, *row in rows}

    training = sorted(sentence.words for sentence in read(TRAIN))
    centre = np.mean([table[word.lower()] for words in training for word in words], axis=0)

    def points(sentences):
        return normalize([sum(table[w.lower()] - centre for w in words) for words in sentences])

    k_means = KMeans(5, init="k-means++", n_init=10, random_state=0)
    k_means.fit(points(training), sample_weight=list(map(len, training)))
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


def fitted(vectors, sentences):
    indexer = DomainClusterIndexer(TextFileVectors(str(vectors)), num_clusters=2)
    vocab = Vocabulary(non_padded_namespaces=NON_PADDED_NAMESPACES)
    indexer.fit(sentences, vocab)
    return [indexer.cluster(words, vocab) for words in sentences]


def test_headings_of_one_word_do_not_take_a_cluster_from_two_topics(vectors, caplog):
    generator = random.Random(0)
    words = sorted({word.lower() for sentence in read(TRAIN) for word in sentence.words})
    topics = [words[:10] + words[20:30], words[10:20] + words[20:30]]
    sentences = [generator.choices(topic, k=60) for topic in topics for _ in range(50)]
    clusters = fitted(vectors, sentences + [words[-1:]] * 10)
    assert clusters[:100] in ([0] * 50 + [1] * 50, [1] * 50 + [0] * 50)
    assert "no split" not in caplog.text


def test_training_says_when_the_data_has_no_split(vectors, caplog):
    first, second = (sentence.words for sentence in read(TRAIN)[:2])
    fitted(vectors, [first] * 50 + [second])
    assert "no split into domains" in caplog.text


def test_errors_say_what_to_do(vectors):
    with pytest.raises(ConfigurationError, match="Cannot find 50 clusters among 30"):
        FittedVocabulary.fit(make_reader(vectors, num_clusters=50).read(DEV))
    indexer = DomainClusterIndexer(TextFileVectors(str(vectors)))
    with pytest.raises(ConfigurationError, match='"type": "fitted"'):
        indexer.tokens_to_indices([Token("cat")], Vocabulary())
