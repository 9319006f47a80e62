"""The answer to a request."""

import logging
from collections.abc import Sequence
from typing import Any

from advsrl.annotation import Sentence
from advsrl.errors import quote
from advsrl.formats import FORMATS, srl_jsonl
from advsrl.formats.verbs import to_verbs
from advsrl.labelling.requests import Request

logger = logging.getLogger(__name__)


class Answer(dict[str, Any]):
    """Plain JSON, which also keeps the labelled sentences that it was made from."""

    sentences: Sequence[Sentence] = ()

    @classmethod
    def to(cls, request: Request, sentences: Sequence[Sentence], calibrated: bool) -> Answer:
        found = [srl_jsonl.to_json(s) | {"verbs": to_verbs(s)} for s in sentences]
        answer = cls(request.carried | ({"sentences": found} if request.is_document else found[0]))
        if not calibrated:
            answer["calibrated"] = False
        answer.sentences = sentences
        return answer


def as_corpus(sentence: Sentence, format: str) -> str:
    """The sentence in a corpus layout. What that cannot hold is simplified, with a warning."""
    layout = FORMATS[format]
    try:
        return layout.write(sentence)
    except ValueError as error:
        start = quote(" ".join(sentence.words))
        logger.warning("Simplified for %s, as %s: %s", format, error, start)
        return layout.write(layout.fit(sentence))
