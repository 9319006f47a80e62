"""A corpus of spans for all predicates, as each shared task would have it."""

from collections.abc import Callable
from dataclasses import replace

from advsrl.annotation import Predicate, Sentence
from advsrl.formats.fitting import with_head_words


def verbs_only(sentence: Sentence) -> Sentence:
    """As in CoNLL-2005, whose lemmas have no particle."""

    def without_particle(predicate: Predicate) -> Predicate:
        lemma = (predicate.lemma or "").partition("_")[0]
        number = (predicate.sense or "").rpartition(".")[2]
        return replace(predicate, lemma=lemma, sense=f"{lemma}.{number}")

    tags = sentence.features["pos"]
    verbs = (p for p in sentence.predicates or () if tags[p.position].startswith("VB"))
    return replace(sentence, predicates=tuple(map(without_particle, verbs)))


EDITIONS: dict[str, tuple[str, Callable[[Sentence], Sentence]]] = {
    "conll2005": (".txt", verbs_only),
    "conll2009": (".txt", with_head_words),
    "srl_jsonl": (".jsonl", lambda sentence: sentence),
}
"""For each format, its files' suffix and what it makes of a sentence."""
