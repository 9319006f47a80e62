"""The spaCy factory `advsrl`, and the attribute `doc._.srl` that it fills.

spaCy imports every installed factory whenever it makes a pipeline. This one stands outside
`advsrl`, so that only those who label with it wait for that package.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

# spaCy moves what is stored under (*_KEY, start, end) along when it joins or cuts `Doc`s.
_KEY = ("._.", "srl_proposition")


class _OnSpan(dict[str, Any]):
    """Plain JSON, which `Doc.to_json` needs, with its keys and its `Span` as attributes."""

    def __init__(self, span: Span, **values: Any) -> None:
        super().__init__(text=span.text, chars=[span.start_char, span.end_char], **values)
        vars(self).update(values, span=span)

    def __reduce__(self) -> tuple:
        return dict, (dict(self),)  # a `Span` cannot be pickled


class Role(_OnSpan):
    span: Span
    role: str
    name: str | None
    description: str | None
    confidence: float | None

    @property
    def label(self) -> str:
        return self.role


class Proposition(_OnSpan):
    span: Span
    sense: str | None
    confidence: float | None
    arguments: list[Role]

    @property
    def predicate(self) -> Span:
        return self.span


def _data(doc: Doc) -> dict[Any, Any]:
    """spaCy declares its keys to be strings, but keeps extensions under tuples."""
    return doc.user_data


def _stored(doc: Doc) -> list[tuple]:
    return sorted(key for key in _data(doc) if isinstance(key, tuple) and key[:2] == _KEY)


def _store(doc: Doc, propositions: Iterable[Mapping[str, Any]]) -> None:
    """As plain values, and by characters from the predicate, which outlast retokenising."""
    for key in _stored(doc):
        del _data(doc)[key]
    for p in propositions:
        origin, end = p["chars"]
        roles = [
            (
                *(a["role"], a["chars"][0] - origin, a["chars"][1] - origin),
                *(a.get("confidence"), a.get("name"), a.get("description")),
            )
            for a in p["arguments"]
        ]
        _data(doc)[(*_KEY, origin, end)] = (p["sense"], p["confidence"], roles)


def _load(doc: Doc) -> list[Proposition]:
    """Without what was cut off, if `doc` is a part of another."""
    length = doc[-1].idx + len(doc[-1]) if len(doc) else 0

    def span(start: int, end: int, label: str) -> Span | None:
        inside = 0 <= start < end <= length
        return doc.char_span(start, end, label, alignment_mode="expand") if inside else None

    found = []
    for key in _stored(doc):
        (origin, end), (sense, confidence, plain) = key[2:], _data(doc)[key]
        if predicate := span(origin, end, "V"):
            roles = []
            for role, start, end, chance, *wording in plain:
                name, description = wording or (None, None)  # release 0.3 stored neither
                if words := span(origin + start, origin + end, role):
                    roles.append(
                        Role(
                            words, role=role, name=name, description=description, confidence=chance
                        )
                    )
            found.append(
                Proposition(predicate, sense=sense, confidence=confidence, arguments=roles)
            )
    return found


Doc.set_extension("srl", getter=_load, setter=_store, force=True)


@Language.factory(
    "advsrl",
    default_config={"model": None, "archive": None, "cuda_device": -1, "options": {}},
    assigns=["doc._.srl"],
)
def make_labeller(
    nlp: Language,
    name: str,
    model: str | None,
    archive: str | None,
    cuda_device: int,
    options: dict[str, Any],
) -> Any:
    """`archive` is the older name of `model`. `options` are those of `advsrl.load`."""
    from advsrl.spacy_component import RoleLabeller

    if model and archive:
        raise ValueError("'archive' is another name for 'model': give one of them")
    # The predictor, whose options these were, has two that mean nothing for a `Doc`.
    options = {k: v for k, v in options.items() if k not in ("input_format", "output_format")}
    return RoleLabeller(model or archive or "small", {"cuda_device": cuda_device} | options, _store)
