"""Tokenizers that were saved on either stack."""

import json
from typing import Any

from tokenizers import Tokenizer


def load_tokenizer(text: str) -> Tokenizer:
    if '"Metaspace"' in text:
        text = json.dumps(json.loads(text, object_hook=_with_prefix_space))
    return Tokenizer.from_str(text)


def _with_prefix_space(part: dict[str, Any]) -> dict[str, Any]:
    """tokenizers 0.19 writes `prepend_scheme` in place of a key that 0.12 needs."""
    if part.get("type") == "Metaspace":
        part.setdefault("add_prefix_space", part.get("prepend_scheme") != "never")
    return part
