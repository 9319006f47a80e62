"""The answer to a request."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from advsrl.annotation import Sentence
from advsrl.errors import quote
from advsrl.formats import FORMATS, rolesets, srl_jsonl
from advsrl.formats.json_checks import Json
from advsrl.formats.verbs import to_verbs
from advsrl.labelling.requests import Request
from advsrl.lexicon import Lexicon
from advsrl.pages import notebook_view
from advsrl.role_names import numbered_names, plain_name
from advsrl.roles import base_role, short_role

logger = logging.getLogger(__name__)

_MOST_REMEMBERED = 100_000


class Glossary:
    """Each role's name and, from the rolesets at `path`, its description."""

    def __init__(self, lexicon: Lexicon, path: str | PathLike | None = None) -> None:
        self._lexicon = lexicon
        listed = rolesets.read(Path(path).expanduser()) if path else ()
        self._rolesets = {roleset.id: roleset.roles for roleset in listed}
        self._known: dict[tuple[str | None, str], Json] = {}

    def __call__(self, sense: str | None, role: str) -> Json:
        """The first keys of an argument in an answer."""
        if (keys := self._known.get((sense, role))) is None:
            keys = self._look_up(sense, role)
            if len(self._known) < _MOST_REMEMBERED:  # unseen words bring ever new senses
                self._known[sense, role] = keys
        return keys

    def _look_up(self, sense: str | None, role: str) -> Json:
        base, listed = short_role(base_role(role)), self._rolesets.get(sense or "", {})
        functions = self._lexicon.functions(sense) or {r: x.function for r, x in listed.items()}
        keys = {"role": role, "name": numbered_names(functions).get(base) or plain_name(role)}
        if base in listed and listed[base].description:
            keys["description"] = listed[base].description
        return keys


class Answer(dict[str, Any]):
    """Plain JSON, which also keeps the labelled sentences that it was made from."""

    sentences: Sequence[Sentence] = ()

    @classmethod
    def to(
        cls, request: Request, sentences: Sequence[Sentence], calibrated: bool, glossary: Glossary
    ) -> Answer:
        found = [_sentence_json(sentence, glossary) for sentence in sentences]
        answer = cls(request.carried | ({"sentences": found} if request.is_document else found[0]))
        if not calibrated:
            answer["calibrated"] = False
        answer.sentences = sentences
        return answer

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return notebook_view(self)


def _sentence_json(sentence: Sentence, glossary: Glossary) -> Json:
    data = srl_jsonl.to_json(sentence)
    for predicate in data.get("predicates", ()):
        sense, arguments = predicate.get("sense"), predicate.get("arguments", [])
        arguments[:] = [glossary(sense, argument["role"]) | argument for argument in arguments]
    return data | {"verbs": to_verbs(sentence)}


def as_corpus(sentence: Sentence, format: str) -> str:
    """The sentence in a corpus layout. What that cannot hold is simplified, with a warning."""
    layout = FORMATS[format]
    try:
        return layout.write(sentence)
    except ValueError as error:
        start = quote(" ".join(sentence.words))
        logger.warning("Simplified for %s, as %s: %s", format, error, start)
        return layout.write(layout.fit(sentence))
