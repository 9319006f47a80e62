"""The `verbs` of a prediction, as allennlp-models' SRL predictor gives them."""

import re
from functools import lru_cache
from typing import Any

from advsrl_plugin.annotation import Predicate, Sentence, shared_argument
from advsrl_plugin.bio import flatten, tags_of

_SHORT_ROLE = re.compile(r"^([CR]-)?A(?=[0-9A]$|M-)")


@lru_cache(maxsize=4096)
def long_role(role: str) -> str:
    """`ARG0` for `A0`, and `C-ARGM-TMP` for `C-AM-TMP`. Other roles stay as they are."""
    return _SHORT_ROLE.sub(r"\1ARG", role)


def to_verbs(sentence: Sentence) -> list[dict[str, Any]]:
    return [_verb(sentence.words, predicate) for predicate in sentence.predicates or ()]


def _verb(words: tuple[str, ...], predicate: Predicate) -> dict[str, Any]:
    pieces = [
        shared_argument(long_role(p.role), p.start, p.end) for p in flatten(predicate.pieces())
    ]
    marked = list(words)
    for piece in pieces:
        marked[piece.start] = f"[{piece.role}: {marked[piece.start]}"
        marked[piece.end - 1] += "]"
    return {
        "verb": words[predicate.position],
        "description": " ".join(marked),
        "tags": tags_of(pieces, len(words)),
    }
