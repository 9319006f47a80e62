"""A labelled sentence as plain text, for a person at a terminal."""

import re

from advsrl.formats.json_checks import Json

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


def as_readable(sentence: Json) -> str:
    """The sentence, and under it each predicate with its arguments."""
    lines = [printable(sentence.get("text") or " ".join(sentence["words"]))]
    predicates = sentence["predicates"]
    arguments = [argument for predicate in predicates for argument in predicate["arguments"]]
    width = max(map(len, map(_role, arguments)), default=0)
    for predicate in predicates:
        sense = f" ({predicate['sense']})" if "sense" in predicate else ""
        lines.append(f"  {printable(predicate['text'] + sense)}")
        lines += (f"    {_role(a):{width}}  {printable(a['text'])}" for a in predicate["arguments"])
    return "\n".join(lines) + "\n\n"


def _role(argument: Json) -> str:
    role, name = argument["role"], argument.get("name")
    return role if name in (None, role) else f"{name} ({role})"


def printable(text: str) -> str:
    """On one line, and without the characters that a terminal would take for commands."""
    return _CONTROLS.sub("\ufffd", " ".join(text.split()))
