"""Taking JSON apart, with a `ValueError` that says what was expected and what was found."""

import json
import re
from collections.abc import Set
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from advsrl.errors import quote

Json = dict[str, Any]

_TYPE_NAMES = {str: "a string", list: "a list", dict: "an object", bool: "true or false"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def parse_line(line: str) -> Json:
    """The JSON object on `line`."""
    try:
        data = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not JSON ({getattr(error, 'msg', error)}): {quote(line)}") from None
    if not isinstance(data, dict):
        raise ValueError(f"expected a JSON object, found {quote(line)}")
    if _ESCAPED_SURROGATE.search(line) and _SURROGATE.search(json.dumps(data, ensure_ascii=False)):
        raise ValueError(f"half of a surrogate pair, which is not text: {quote(line)}")
    return data


def check_keys(data: Any, known: Set[str], what: str) -> None:
    """Refuses unknown keys: a misspelt one would otherwise lose its annotation unnoticed."""
    if not isinstance(data, dict):
        raise ValueError(f"expected an object for {what}, found {quote(data)}")
    if unknown := data.keys() - known:
        key = min(unknown)
        raise ValueError(
            f"unknown key {quote(key)} ({quote(data[key])}) in {what}; "
            f"expected {', '.join(sorted(known))}"
        )


def foreign_keys(data: Json, ours: frozenset[str]) -> Json:
    """The user's own keys with their values. A likely misspelling of one of `ours` is refused."""
    foreign = {key: value for key, value in data.items() if key not in ours}
    for key in foreign:
        if meant := _likely_meant(str(key)[:20], ours):
            raise ValueError(f"unknown key {quote(key)} ({quote(data[key])}); is it {meant!r}?")
    return foreign


@lru_cache(maxsize=1024)
def _likely_meant(key: str, ours: frozenset[str]) -> str | None:
    # `sentence_id` and `uid` are no misspellings of `sentence` and `id`.
    near = [name for name in ours if len(name) > 2 and abs(len(name) - len(key.strip())) <= 1]
    return next(iter(get_close_matches(key.strip().lower(), near, n=1, cutoff=0.8)), None)


def require(data: Json, key: str, kind: type) -> Any:
    if not isinstance(data.get(key), kind):
        found = quote(data[key]) if key in data else "none"
        raise ValueError(f"expected {_TYPE_NAMES[kind]} for {key!r}, found {found}")
    return data[key]


def optional(data: Json, key: str, kind: type) -> Any:
    return None if data.get(key) is None else require(data, key, kind)
