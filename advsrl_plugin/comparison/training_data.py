"""What a report needs to know of a run's training data."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from math import sqrt

from allennlp.data import Vocabulary

from advsrl.annotation import Sentence
from advsrl.formats.json_checks import Json
from advsrl.lexicon import lemma_of, straighten
from advsrl_plugin.data import namespaces
from advsrl_plugin.data.indexers.clusters import DomainClusterIndexer
from advsrl_plugin.data.sentence_reader import SentenceReader

Cluster = Callable[[Sentence], int]


def cluster_of(reader: SentenceReader, vocab: Vocabulary) -> Cluster | None:
    for indexer in reader.token_indexers.values():
        if isinstance(indexer, DomainClusterIndexer):
            cluster = indexer.cluster
            return lambda sentence: cluster(list(map(straighten, sentence.words)), vocab)
    return None


def describe(
    sentences: Iterable[tuple[str, Sentence]], task: str, cluster: Cluster | None, vocab: Vocabulary
) -> Json:
    """Of `training_sentences`. Taught text counts as unlabelled, since it comes without labels."""
    source, unlabelled = [], 0
    for name, sentence in sentences:
        if name == "training":
            source.append(sentence)
        else:
            unlabelled += 1
    domains, clusters = defaultdict(list), defaultdict(list)
    for sentence in source:
        domains[sentence.domain].append(sentence)
        if cluster:
            clusters[cluster(sentence)].append(sentence)
    everywhere = _words(source)
    return {
        "unlabelled_sentences": unlabelled,
        "labels": {name: label_counts(members, task) for name, members in domains.items()},
        "core_roles": namespaces.lexicon(vocab).core_roles,
        "clusters": [
            {
                "id": number,
                "domains": Counter(sentence.domain for sentence in members),
                "words": _typical(_words(members), everywhere),
                "lemmas": Counter(lemma_of(p) or "" for s in members for p in s.predicates or ()),
            }
            for number, members in sorted(clusters.items())
        ],
    }


def label_counts(sentences: Iterable[Sentence], task: str) -> Counter[str]:
    """Of frames if that is the task, and else of roles."""
    predicates = (predicate for sentence in sentences for predicate in sentence.predicates or ())
    if task == "frames":
        return Counter(p.sense for p in predicates if p.sense and p.evokes)
    return Counter(argument.role for p in predicates for argument in p.arguments or ())


def _words(sentences: Iterable[Sentence]) -> Counter[str]:
    return Counter(word.lower() for s in sentences for word in s.words if word.isalpha())


def _typical(inside: Counter[str], everywhere: Counter[str], most: int = 12) -> list[str]:
    """The words that lie the most standard deviations above their expected count."""
    share = inside.total() / max(everywhere.total(), 1)
    excess = {w: (n - share * everywhere[w]) / sqrt(everywhere[w]) for w, n in inside.items()}
    return sorted(excess, key=lambda word: (-excess[word], word))[:most]
