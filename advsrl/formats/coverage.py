"""How much of a document was annotated. Column layouts do not say so, and a model must know.

OntoNotes, for one, has whole parts without PropBank annotation, and parts with one verb in ten.
Read as they stand, they would teach that their other verbs are no predicates.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from advsrl.annotation import Sentence

_VERB_TAGS = frozenset({"VERB", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "VV"})
# Complete corpora leave these unmarked, and Penn tags do not tell them from other verbs.
_AUXILIARIES = frozenset(
    {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'m", "'re", "'ve", "'d"}
    | {"have", "has", "had", "having", "do", "does", "did"}
)
_SAMPLED_SENTENCES = 100
_MOST_WORDS_WITHOUT_A_PREDICATE = 200
_LEAST_SHARE_MARKED = 0.75  # complete corpora mark 0.89 and more
_FEW_VERBS = 2


def unless_unannotated(document: Iterable[Sentence]) -> Iterator[Sentence]:
    """A document without any predicate is not annotated, if it has a verb or is long."""
    sentences, held = iter(document), []
    for sentence in sentences:
        held.append(sentence)
        if sentence.predicates:
            return chain(held, sentences)
    is_long = sum(len(sentence.words) for sentence in held) > _MOST_WORDS_WITHOUT_A_PREDICATE
    if is_long or any(map(_main_verbs, held)):
        return (replace(sentence, predicates=None) for sentence in held)
    return iter(held)


def with_coverage(document: Iterable[Sentence], partial: bool | None) -> Iterator[Sentence]:
    """As `unless_unannotated`. By default the document is `partial` if many verbs are unmarked."""
    sentences = unless_unannotated(document)
    sample = list(islice(sentences, _SAMPLED_SENTENCES))
    if partial is None:
        partial = _leaves_verbs_unmarked(sample)
    sentences = chain(sample, sentences)
    if partial:
        return (replace(s, partial=s.predicates is not None) for s in sentences)
    return sentences


def _leaves_verbs_unmarked(sentences: Sequence[Sentence]) -> bool:
    verbs = unmarked = 0
    for sentence in sentences:
        if sentence.predicates is not None and (rows := _main_verbs(sentence)):
            verbs += len(rows)
            unmarked += len(rows.difference([p.position for p in sentence.predicates]))
    return unmarked > max(_FEW_VERBS, (1 - _LEAST_SHARE_MARKED) * verbs)


def _main_verbs(sentence: Sentence) -> set[int]:
    tags = sentence.features.get("upos") or sentence.features.get("pos", ())
    return {
        row
        for row, tag in enumerate(tags)
        if tag in _VERB_TAGS and sentence.words[row].lower() not in _AUXILIARIES
    }
