"""The three forms of a request."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from advsrl.annotation import Sentence
from advsrl.errors import quote
from advsrl.formats import srl_jsonl
from advsrl.formats.json_checks import Json, foreign_keys, optional, require
from advsrl.text.splitter import TextSplitter


@dataclass(frozen=True)
class Request:
    sentences: Sequence[Sentence]
    is_document: bool = False
    carried: Json = field(default_factory=dict)
    """What the answer repeats: the id, and keys of the user's own."""


def parse_request(data: Any, splitter: TextSplitter) -> Request:
    """Raises `ValueError` with the cause if `data` is none of the forms. A string is a text."""
    if isinstance(data, str):
        data = {"text": data}
    if not isinstance(data, dict):
        raise ValueError(f"expected a text, or an object that holds one, found {quote(data)}")
    carried = foreign_keys(data, srl_jsonl.RESERVED_KEYS)
    if "id" in data:
        carried = {"id": data["id"], **carried}
    if "words" in data:
        return Request([srl_jsonl.from_json(data)], carried=carried)
    form = next((key for key in ("sentence", "text") if key in data), None)
    if form is None:
        raise ValueError("expected an object with 'sentence', 'words' or 'text'")
    if unused := data.keys() - {form, "domain", *carried}:
        raise ValueError(f"a request with {form!r} cannot have the key {quote(min(unused))}")
    text, domain = require(data, form, str), optional(data, "domain", str)
    text.encode()  # JSON can spell half a surrogate pair, which is not text
    if form == "sentence":
        sentence = replace(splitter.sentence(text), id=data.get("id"), domain=domain)
        return Request([sentence], carried=carried)
    return Request(splitter.sentences(text), True, carried | ({"domain": domain} if domain else {}))
