"""Taking JSON apart, with a `ValueError` that says what was expected and what was found."""

import json
from typing import Any

from advsrl_plugin.errors import quote

Json = dict[str, Any]

_TYPE_NAMES = {str: "a string", list: "a list", dict: "an object", bool: "true or false"}


def parse_line(line: str) -> Json:
    """The JSON object on `line`."""
    try:
        data = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not JSON ({getattr(error, 'msg', error)}): {quote(line)}") from None
    if not isinstance(data, dict):
        raise ValueError(f"expected a JSON object, found {quote(line)}")
    return data


def check_keys(data: Any, known: set[str], what: str) -> None:
    """Refuses unknown keys: a misspelt one would otherwise lose its annotation unnoticed."""
    if not isinstance(data, dict):
        raise ValueError(f"expected an object for {what}, found {quote(data)}")
    if unknown := data.keys() - known:
        key = min(unknown)
        raise ValueError(
            f"unknown key {quote(key)} ({quote(data[key])}) in {what}; "
            f"expected {', '.join(sorted(known))}"
        )


def require(data: Json, key: str, kind: type) -> Any:
    if not isinstance(data.get(key), kind):
        found = quote(data[key]) if key in data else "none"
        raise ValueError(f"expected {_TYPE_NAMES[kind]} for {key!r}, found {found}")
    return data[key]


def optional(data: Json, key: str, kind: type) -> Any:
    return None if data.get(key) is None else require(data, key, kind)
