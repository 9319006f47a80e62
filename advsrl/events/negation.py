"""Negation that stands in an argument, as in "Nobody came" and "We saw no ships"."""

from collections import defaultdict
from collections.abc import Sequence

from advsrl.annotation import Argument, Predicate, Sentence
from advsrl.lexicon import spelling
from advsrl.roles import is_modifier, short_role

_NEGATIVE = {"no", "nobody", "none", "noone", "nothing", "nowhere", "neither"}
_PREPOSITIONS = {"by", "to", "at", "in", "on", "under"}
# "No fewer than ten came", "nothing but rain fell" and "No. 5 won" all say that it happened.
_AFFIRMING = {"but", "other", "fewer", "less", "than", "matter", "doubt", "time", ".", ",", "-"}
_OF_TIME_AND_PLACE = ("AM-TMP", "AM-LOC", "AM-DIR", "AM-GOL")


def negated_by_arguments(sentence: Sentence) -> set[Predicate]:
    """A negative word may open arguments of several predicates, and negates those of its clause."""
    if _NEGATIVE.isdisjoint(map(str.lower, sentence.words)):
        return set()
    opened: dict[int, list[tuple[Predicate, Argument]]] = defaultdict(list)
    for predicate in sentence.predicates or ():
        for argument in predicate.arguments or ():
            if (word := _negative_word(sentence, argument)) is not None:
                opened[word].append((predicate, argument))
    negated = set()
    for takers in opened.values():
        # In "He said nobody came", the widest is a clause, which keeps the word to itself.
        phrases = [(p, a) for p, a in takers if not _is_clause(sentence, p, a, takers)]
        # In "Nobody who saw it left", "saw" only tells who.
        end = max((argument.end for _, argument in phrases), default=0)
        negated |= {p for p, argument in phrases if not argument.start < p.position < end}
    return negated


def _negative_word(sentence: Sentence, argument: Argument) -> int | None:
    role, start = short_role(argument.role), argument.start
    if role.startswith(("C-", "R-")) or (is_modifier(role) and role not in _OF_TIME_AND_PLACE):
        return None
    words = spelling(sentence.words[start : min(start + 4, argument.end)]).split()
    if words in (["at", "no", "time"], ["no", "-", "one"]):
        return start + (words[0] == "at")
    if words and words[0] in _PREPOSITIONS:
        start, words = start + 1, words[1:]
    match words:
        case ["no"] | ["no", _, "than", *_]:
            return None
        case [word, *rest] if word in _NEGATIVE and _AFFIRMING.isdisjoint(rest[:1]):
            return start
    return None


def _is_clause(
    sentence: Sentence,
    predicate: Predicate,
    argument: Argument,
    takers: Sequence[tuple[Predicate, Argument]],
) -> bool:
    if argument.end <= predicate.position and sentence.words[argument.end][:1].isalnum():
        return False  # a subject, unlike the start of "Nobody came, he said"
    return any(
        argument.start < inner.position < argument.end
        and inner.kind in (None, "verb")
        and sentence.words[inner.position - 1] != "to"
        and not any(part.role.startswith("R-") for part in inner.arguments or ())
        for inner, _ in takers
    )
