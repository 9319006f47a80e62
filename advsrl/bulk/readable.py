"""A labelled sentence as plain text, for a person at a terminal."""

import re

from advsrl.events.goals import goal_name
from advsrl.formats.json_checks import Json

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


def as_readable(sentence: Json) -> str:
    """The sentence, and under it each predicate with its arguments."""
    lines = [printable(sentence.get("text") or " ".join(sentence["words"]))]
    predicates = sentence["predicates"]
    roles = [[(_role(sentence, p, a), a["text"]) for a in p["arguments"]] for p in predicates]
    width = max((len(role) for arguments in roles for role, _ in arguments), default=0)
    for predicate, arguments in zip(predicates, roles, strict=True):
        sense = f" ({predicate['sense']})" if "sense" in predicate else ""
        lines.append(f"  {printable(predicate['text'] + sense)}")
        lines += (f"    {role:{width}}  {printable(text)}" for role, text in arguments)
    return "\n".join(lines) + "\n\n"


def _role(sentence: Json, predicate: Json, argument: Json) -> str:
    role, name = argument["role"], argument.get("name")
    if name:
        words = sentence["words"][slice(*argument["tokens"])]
        name = goal_name(name, role, predicate.get("lemma"), words)
    return role if name in (None, role) else f"{name} ({role})"


def printable(text: str) -> str:
    """On one line, and without the characters that a terminal would take for commands."""
    return _CONTROLS.sub("\ufffd", " ".join(text.split()))
