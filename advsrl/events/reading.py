"""From answers, fresh or read back from a file, to sentences that know their document."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from advsrl.annotation import Argument, Predicate, Sentence
from advsrl.errors import InputError, quote
from advsrl.events.goals import goal_name
from advsrl.formats import srl_jsonl
from advsrl.formats.json_checks import Json, require
from advsrl.lexicon import lemma_of
from advsrl.role_names import plain_name
from advsrl.roles import base_role

_NOT_CARRIED = (srl_jsonl.RESERVED_KEYS | {"first_sentence"}) - {"domain"}


class Placed(NamedTuple):
    sentence: Sentence
    document: Any
    """The answer's `id`, or else its index among the answers."""
    number: int
    """In the document, from 0."""
    has_document_offsets: bool
    """Whether no other sentence of the document can have the same offsets."""
    carried: Json
    """The user's own keys."""
    arguments: dict[tuple[str | None, str], Json]
    """For each sense and role, an argument as the answer has it."""

    def name(self, predicate: Predicate, part: Argument) -> str:
        """That of the whole argument which `part` belongs to."""
        role = part.role
        name = self.arguments.get((predicate.sense, role), {}).get("name") or plain_name(role)
        if role != (base := base_role(role)):
            part = next((a for a in predicate.arguments or () if a.role == base), part)
        words = self.sentence.words[part.start : part.end]
        return goal_name(name, base, lemma_of(predicate), words)

    def description(self, predicate: Predicate, role: str) -> str | None:
        return self.arguments.get((predicate.sense, role), {}).get("description")


class Failure(NamedTuple):
    """What a file of answers says of a request, or a part of one, that was not labelled."""

    document: Any
    cause: str


def placed_sentences(answers: Json | Iterable[Json]) -> Iterator[Placed | Failure]:
    """Answers in a row that have the same `id` are one document, whose numbering goes on."""
    previous, number = None, 0
    for index, answer in enumerate([answers] if isinstance(answers, dict | str) else answers):
        if not isinstance(answer, dict):
            raise TypeError(f"expected the answers of a labeller, found {quote(answer)}")
        id, is_document = answer.get("id"), "sentences" in answer
        document = index if id is None else id
        if "error" in answer:
            yield Failure(document, str(answer["error"]))
            if not is_document:
                continue
        goes_on = id is not None and id == previous and "first_sentence" not in answer
        previous, number = id, number if goes_on else answer.get("first_sentence", 0)
        try:
            if type(number) is not int:
                raise ValueError(f"expected a number for 'first_sentence', found {quote(number)}")
            for part in require(answer, "sentences", list) if is_document else [answer]:
                sentence, carried = _sentence(part), _carried(answer) | _carried(part)
                has_offsets = is_document and not goes_on and sentence.offsets is not None
                yield Placed(sentence, document, number, has_offsets, carried, _arguments(part))
                number += 1
        except ValueError as error:
            raise InputError(str(error), f"answer {index + 1}") from None


def _sentence(data: Any) -> Sentence:
    if isinstance(data, dict):  # a column that was carried along may have any name
        data = {key: value for key, value in data.items() if key in srl_jsonl.RESERVED_KEYS}
    sentence = srl_jsonl.from_json(data)
    if sentence.predicates is None:
        raise ValueError("it has no 'predicates': label it first")
    return sentence


def _carried(data: Json) -> Json:
    return {key: value for key, value in data.items() if key not in _NOT_CARRIED}


def _arguments(data: Json) -> dict[tuple[str | None, str], Json]:
    return {
        (predicate.get("sense"), argument["role"]): argument
        for predicate in data["predicates"]
        if isinstance(predicate, dict)
        for argument in predicate.get("arguments") or ()
    }
