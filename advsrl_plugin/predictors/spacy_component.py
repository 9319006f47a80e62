"""A trained model as a spaCy pipeline component."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, cast

from allennlp.common.file_utils import cached_path
from allennlp.predictors import Predictor
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from advsrl.annotation import MAX_WORDS, Predicate, Sentence
from advsrl.errors import quote
from advsrl.text.splitter import sentence_tokens
from advsrl_plugin.archive_checks import checked_config
from advsrl_plugin.predictors.constrained_srl import ConstrainedSrlPredictor
from advsrl_spacy import Proposition, Role

logger = logging.getLogger(__name__)


class RoleLabeller:
    """Sets `doc._.srl` to a list of `Proposition`s, on the `Doc`'s own tokens and sentences.

    `options` are those of the predictor.
    """

    def __init__(self, archive: str, cuda_device: int, options: dict[str, Any]) -> None:
        if (path := Path(cached_path(archive))).is_file():
            checked_config(path)
        predictor = Predictor.from_path(
            archive, cuda_device=cuda_device, import_plugins=False, **options
        )
        self._predictor = cast(ConstrainedSrlPredictor, predictor)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            split = [list(filter(_within_limit, sentence_tokens(doc))) for doc in batch]
            sentences = [Sentence(tuple(t.text for t in s)) for own in split for s in own]
            labelled = iter(self._predictor.label(sentences))
            for doc, own in zip(batch, split, strict=True):
                doc._.srl = [
                    _on_doc(predicate, tokens)
                    for tokens in own
                    for predicate in next(labelled).predicates or ()
                ]
                yield doc


def _within_limit(tokens: Sequence[Token]) -> bool:
    if len(tokens) > MAX_WORDS:
        cause = f"a sentence has {len(tokens)} words, and the limit is {MAX_WORDS}"
        logger.warning(
            "Not labelled, as %s: %s", cause, quote(" ".join(t.text for t in tokens[:20]))
        )
    return len(tokens) <= MAX_WORDS


def _on_doc(predicate: Predicate, tokens: Sequence[Token]) -> Proposition:
    def span(start: int, end: int) -> Span:
        return tokens[0].doc[tokens[start].i : tokens[end - 1].i + 1]

    roles = [Role(a.role, span(a.start, a.end), a.confidence) for a in predicate.arguments or ()]
    return Proposition(span(*predicate.target[0]), predicate.sense, predicate.confidence, roles)
