"""Test sentences that a variant has read before it is tested."""

import re
from collections.abc import Iterable, Mapping
from unicodedata import normalize

from advsrl.annotation import Sentence
from advsrl.formats.json_checks import Json
from advsrl_plugin.comparison.sources import SOURCES

MOST_SHARED = 0.1
FEWEST_WORDS = 4
"""Shorter sentences are mostly formulas, such as "Thank you", which any two corpora share."""

_NOT_SPELT = re.compile(r"-[lr][rsc]b-|[\W_]")  # the Penn Treebank writes a bracket as -LRB-


def letters(text: str) -> str:
    """What stays of a text when it is tokenised anew, or loses its case and punctuation."""
    return _NOT_SPELT.sub("", normalize("NFKC", text).casefold())


def key_of(sentence: Sentence) -> str:
    return letters(" ".join(sentence.words))


def count_shared(test: Iterable[Sentence], known: Mapping[str, set[str]]) -> Json:
    """`known` has the keys of each source, and of dev. Only sentences with a predicate count."""
    long: list[Sentence] = []
    short: list[Sentence] = []
    for sentence in test:
        if sentence.predicates:
            words = sum(bool(letters(word)) for word in sentence.words)
            (long if words >= FEWEST_WORDS else short).append(sentence)

    def found(sentences: list[Sentence], *sources: str) -> list[Sentence]:
        keyed = ((key_of(sentence), sentence) for sentence in sentences)
        return [s for key, s in keyed if any(key in known.get(name, ()) for name in sources)]

    shared = found(long, *SOURCES)
    return {
        "sentences": len(long),
        "shared": len(shared),
        "shared_with": {source: len(found(long, source)) for source in known},
        "first_shared": shared[0].place if shared else None,
        "short_sentences": len(short),
        "short_shared": len(found(short, *SOURCES)),
    }


def is_too_much(overlap: Json) -> bool:
    return overlap["shared"] > MOST_SHARED * overlap["sentences"]


def is_too_much_in_dev(overlap: Json) -> bool:
    return overlap["shared_with"].get("dev", 0) > MOST_SHARED * overlap["sentences"]


def describe(overlap: Json, test: str) -> str:
    sources = " and ".join(source for source in SOURCES if overlap["shared_with"].get(source))
    return _describe(overlap["shared"], overlap["sentences"], test, sources)


def describe_dev(overlap: Json, test: str) -> str:
    return _describe(overlap["shared_with"]["dev"], overlap["sentences"], test, "dev")


def _describe(shared: int, sentences: int, test: str, sources: str) -> str:
    return (
        f"{shared} of the {sentences} sentences of the test set {test} ({shared / sentences:.1%})"
        f" also stand in the {sources} data"
    )
