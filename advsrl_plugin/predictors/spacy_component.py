"""A trained model as a spaCy pipeline component."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

from allennlp.predictors import Predictor
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from advsrl_plugin.annotation import Predicate, Sentence
from advsrl_plugin.formats.text_splitter import sentence_tokens
from advsrl_plugin.predictors.constrained_srl import ConstrainedSrlPredictor


class Role(NamedTuple):
    label: str
    span: Span
    confidence: float


class Proposition(NamedTuple):
    predicate: Span
    sense: str | None
    confidence: float
    arguments: list[Role]


class RoleLabeller:
    """Sets `doc._.srl` to a list of `Proposition`s, on the `Doc`'s own tokens and sentences.

    `options` are those of the predictor.
    """

    def __init__(self, archive: str, cuda_device: int, options: dict[str, Any]) -> None:
        predictor = Predictor.from_path(
            archive, cuda_device=cuda_device, import_plugins=False, **options
        )
        self._predictor = cast(ConstrainedSrlPredictor, predictor)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            split = [sentence_tokens(doc) for doc in batch]
            sentences = [Sentence(tuple(t.text for t in s)) for own in split for s in own]
            labelled = iter(self._predictor.label(sentences))
            for doc, own in zip(batch, split, strict=True):
                doc.user_data["srl"] = [
                    _plain(predicate, tokens)
                    for tokens in own
                    for predicate in next(labelled).predicates or ()
                ]
                yield doc


def _plain(predicate: Predicate, tokens: Sequence[Token]) -> tuple:
    """Plain values, which `Doc.to_bytes` keeps, and characters, which outlast retokenising."""

    def chars(start: int, end: int) -> tuple[int, int]:
        return tokens[start].idx, tokens[end - 1].idx + len(tokens[end - 1])

    arguments = [(a.role, chars(a.start, a.end), a.confidence) for a in predicate.arguments or ()]
    return chars(*predicate.target[0]), predicate.sense, predicate.confidence, arguments


def _propositions(doc: Doc) -> list[Proposition]:
    def span(chars: tuple[int, int], label: str) -> Span:
        return doc.char_span(*chars, label=label, alignment_mode="expand")

    return [
        Proposition(span(target, "V"), sense, p, [Role(r, span(at, r), q) for r, at, q in roles])
        for target, sense, p, roles in doc.user_data.get("srl", ())
    ]


Doc.set_extension("srl", getter=_propositions, force=True)
