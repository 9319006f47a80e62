"""The error that bad input raises."""

from collections.abc import Iterable
from os import PathLike


class InputError(ValueError):
    """Input that cannot be read. The message is `path:line: cause`."""

    def __init__(self, cause: str, path: str | PathLike | None = None, line: int | None = None):
        place = ":".join(str(part) for part in (path, line) if part is not None)
        super().__init__(f"{place}: {cause}" if place else cause)


def quote(value: object, limit: int = 60) -> str:
    """The start of `value`, short enough for a message."""
    shown = repr(value[: limit + 1] if isinstance(value, str) else value)
    return shown if len(shown) <= limit + 2 else shown[:limit] + "..."


def one_of(value: str, choices: Iterable[str], name: str) -> str:
    """`value`, if the setting `name` can take it."""
    if value not in (allowed := list(choices)):
        raise InputError(f"{name} must be one of {', '.join(allowed)}, found {quote(value)}")
    return value
