"""The `verbs` of a prediction, as allennlp-models' SRL predictor gives them."""

from typing import Any

from advsrl.annotation import Predicate, Sentence, shared_argument
from advsrl.bio import flatten, tags_of
from advsrl.roles import long_role


def to_verbs(sentence: Sentence) -> list[dict[str, Any]]:
    return [_verb(sentence.words, predicate) for predicate in sentence.predicates or ()]


def _verb(words: tuple[str, ...], predicate: Predicate) -> dict[str, Any]:
    parts = [shared_argument(long_role(p.role), p.start, p.end) for p in flatten(predicate.parts())]
    marked = list(words)
    for part in parts:
        marked[part.start] = f"[{part.role}: {marked[part.start]}"
        marked[part.end - 1] += "]"
    return {
        "verb": words[predicate.position],
        "description": " ".join(marked),
        "tags": tags_of(parts, len(words)),
    }
