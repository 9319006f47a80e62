"""The three forms of the predictor's input."""

from dataclasses import dataclass, replace
from typing import Any

from advsrl_plugin.annotation import Sentence
from advsrl_plugin.formats import srl_jsonl
from advsrl_plugin.formats.json_checks import check_keys, require
from advsrl_plugin.formats.text_splitter import TextSplitter


@dataclass(frozen=True)
class Request:
    sentences: list[Sentence]
    is_document: bool = False


def parse_request(data: Any, splitter: TextSplitter) -> Request:
    """Raises `ValueError` with the cause if `data` is none of the forms."""
    if isinstance(data, dict) and "words" in data:
        return Request([srl_jsonl.from_json(data)])
    if isinstance(data, dict) and "sentence" in data:
        check_keys(data, {"sentence", "id"}, "a request with 'sentence'")
        sentence = splitter.sentence(require(data, "sentence", str))
        return Request([replace(sentence, id=data.get("id"))])
    if isinstance(data, dict) and "text" in data:
        check_keys(data, {"text", "id"}, "a request with 'text'")
        return Request(splitter.sentences(require(data, "text", str)), is_document=True)
    raise ValueError("expected an object with 'sentence', 'words' or 'text'")
