"""Where the labels of SRL data are kept in the vocabulary."""

import json

from allennlp.data import Vocabulary

from advsrl_plugin.lexicon import Lexicon

TAGS = "labels"
SENSES = "sense_labels"
DOMAINS = "domain_labels"
LEMMA_RULES = "lemma_rule_labels"
"""Each entry is a `LemmaRule`, as JSON."""
LEXICON = "lexicon_labels"
"""Each entry is a `Fact`, as JSON."""


def labels(vocab: Vocabulary, namespace: str) -> list[str]:
    """The entries of `namespace` in order, without creating it: an empty one cannot be saved."""
    size = vocab.get_vocab_size(namespace) if namespace in vocab.get_namespaces() else 0
    return [vocab.get_token_from_index(index, namespace) for index in range(size)]


def lexicon(vocab: Vocabulary) -> Lexicon:
    return Lexicon(tuple(json.loads(entry)) for entry in labels(vocab, LEXICON))
