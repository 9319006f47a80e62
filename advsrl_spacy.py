"""The spaCy factory `advsrl`, and the attribute `doc._.srl` that it fills.

spaCy imports every installed factory whenever it makes a pipeline. This one stands outside the
plugin, so that only those who label with it wait for torch and AllenNLP.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

# spaCy moves what is stored under (*_KEY, start, end) along when it joins or cuts `Doc`s.
_KEY = ("._.", "srl_proposition")


class Role(NamedTuple):
    label: str
    span: Span
    confidence: float | None


class Proposition(NamedTuple):
    predicate: Span
    sense: str | None
    confidence: float | None
    arguments: list[Role]


def _data(doc: Doc) -> dict[Any, Any]:
    """spaCy declares its keys to be strings, but keeps extensions under tuples."""
    return doc.user_data


def _stored(doc: Doc) -> list[tuple]:
    return sorted(key for key in _data(doc) if isinstance(key, tuple) and key[:2] == _KEY)


def _store(doc: Doc, propositions: Iterable[Proposition]) -> None:
    """As plain values, and by characters from the predicate, which outlast retokenising."""
    for key in _stored(doc):
        del _data(doc)[key]
    for predicate, sense, confidence, roles in propositions:
        origin = predicate.start_char
        plain = [(r, span.start_char - origin, span.end_char - origin, p) for r, span, p in roles]
        _data(doc)[(*_KEY, origin, predicate.end_char)] = (sense, confidence, plain)


def _load(doc: Doc) -> list[Proposition]:
    """Without what was cut off, if `doc` is a part of another."""
    length = len(doc.text)

    def span(start: int, end: int, label: str) -> Span | None:
        inside = 0 <= start < end <= length
        return doc.char_span(start, end, label, alignment_mode="expand") if inside else None

    found = []
    for key in _stored(doc):
        (origin, end), (sense, confidence, plain) = key[2:], _data(doc)[key]
        if predicate := span(origin, end, "V"):
            roles = [
                Role(r, s, p) for r, a, b, p in plain if (s := span(origin + a, origin + b, r))
            ]
            found.append(Proposition(predicate, sense, confidence, roles))
    return found


Doc.set_extension("srl", getter=_load, setter=_store, force=True)


@Language.factory(
    "advsrl", default_config={"cuda_device": -1, "options": {}}, assigns=["doc._.srl"]
)
def make_labeller(
    nlp: Language, name: str, archive: str, cuda_device: int, options: dict[str, Any]
) -> Any:
    from advsrl_plugin.predictors.spacy_component import RoleLabeller

    return RoleLabeller(archive, cuda_device, options)
