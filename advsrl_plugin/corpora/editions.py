"""A corpus of spans for all predicates, as each shared task would have it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from advsrl_plugin.annotation import Argument, Predicate, Sentence
from advsrl_plugin.formats.fitting import map_predicates


def verbs_only(sentence: Sentence) -> Sentence:
    """As in CoNLL-2005, whose lemmas have no particle."""

    def without_particle(predicate: Predicate) -> Predicate:
        lemma = (predicate.lemma or "").partition("_")[0]
        number = (predicate.sense or "").rpartition(".")[2]
        return replace(predicate, lemma=lemma, sense=f"{lemma}.{number}")

    tags = sentence.features["pos"]
    verbs = (p for p in sentence.predicates or () if tags[p.position].startswith("VB"))
    return replace(sentence, predicates=tuple(map(without_particle, verbs)))


def on_heads(sentence: Sentence) -> Sentence:
    """As in CoNLL-2009: each argument is on the word that heads its span in the tree."""
    parents = [int(head) - 1 for head in sentence.features["head"]]

    def ancestors(word: int) -> Iterator[int]:
        while (word := parents[word]) >= 0:
            yield word

    def on_head(argument: Argument) -> Argument:
        span = range(argument.start, argument.end)

        def rank(word: int) -> tuple[bool, int, int]:
            is_punctuation = sentence.features["deprel"][word] == "punct"
            below = sum(word in ancestors(other) for other in span)
            return is_punctuation, len(list(ancestors(word))), -below

        head = min((word for word in span if parents[word] not in span), key=rank)
        return Argument(argument.role, head, head + 1)

    return map_predicates(
        sentence, lambda p: replace(p, arguments=tuple(map(on_head, p.arguments or ())), verb=None)
    )


EDITIONS: dict[str, tuple[str, Callable[[Sentence], Sentence]]] = {
    "conll2005": (".txt", verbs_only),
    "conll2009": (".txt", on_heads),
    "srl_jsonl": (".jsonl", lambda sentence: sentence),
}
"""For each format, its files' suffix and what it makes of a sentence."""
