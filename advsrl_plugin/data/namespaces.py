"""Where the labels of SRL data are kept in the vocabulary."""

import json
from collections.abc import Iterable
from functools import lru_cache

from allennlp.data import Vocabulary

from advsrl.labelling.tables import Tables
from advsrl.lexicon import Fact, LemmaRule, Lexicon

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


def count_facts(facts: Iterable[Fact], counter: dict[str, dict[str, int]]) -> None:
    """Adds `facts` to the lexicon of a vocabulary to be, with the labels that they need."""
    for fact in facts:
        counter[LEXICON][json.dumps(fact)] += 1
        relation, subject, value = fact
        if relation == "lemma":
            counter[LEMMA_RULES][json.dumps(LemmaRule.between(subject, value))] += 1
        elif relation == "sense":
            counter[SENSES][value] += 1


def add_tables(tables: Tables, vocab: Vocabulary) -> None:
    """Gives an empty vocabulary what a model folder knows."""
    relations = tables.lexicon.relations.items()
    facts = ((name, key, value) for name, keys in relations for key in keys for value in keys[key])
    for namespace, entries in {
        TAGS: tables.tags,
        SENSES: tables.sense_labels,
        LEMMA_RULES: map(json.dumps, tables.lemma_rules),
        LEXICON: map(json.dumps, facts),
    }.items():
        for entry in entries:
            vocab.add_token_to_namespace(entry, namespace)


def lexicon(vocab: Vocabulary) -> Lexicon:
    return _parsed_lexicon(f"[{','.join(labels(vocab, LEXICON))}]")


@lru_cache(maxsize=2)  # several parts of a model ask for it
def _parsed_lexicon(facts: str) -> Lexicon:
    return Lexicon.from_facts(map(tuple, json.loads(facts)))


def lemma_rules(vocab: Vocabulary) -> list[LemmaRule]:
    return [LemmaRule(*json.loads(entry)) for entry in labels(vocab, LEMMA_RULES)]
