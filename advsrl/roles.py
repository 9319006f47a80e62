"""PropBank's roles, which corpora spell in two ways: `A0` or `ARG0`, `AM-TMP` or `ARGM-TMP`."""

import re
from functools import lru_cache

_PROPBANK = re.compile(r"([CR]-)?A(?:RG)?([0-9AM](?:-.+)?)")


@lru_cache(maxsize=4096)
def long_role(role: str) -> str:
    """`ARG0` for `A0`, and `C-ARGM-TMP` for `C-AM-TMP`. Other roles stay as they are."""
    return _spelt(role, "ARG")


@lru_cache(maxsize=4096)
def short_role(role: str) -> str:
    """The inverse of `long_role`."""
    return _spelt(role, "A")


def _spelt(role: str, stem: str) -> str:
    match = _PROPBANK.fullmatch(role)
    return f"{match[1] or ''}{stem}{match[2]}" if match else role


def base_role(role: str) -> str:
    """The role that a continuation (`C-`) or a reference (`R-`) belongs to."""
    return role[2:] if role[:2] in ("C-", "R-") else role


def is_core(role: str) -> bool:
    """Whether it is a numbered role, or the continuation of one, or a reference to one."""
    return short_role(base_role(role)) in ("A0", "A1", "A2", "A3", "A4", "A5", "AA")


def is_modifier(role: str) -> bool:
    return short_role(base_role(role)).startswith("AM-")
