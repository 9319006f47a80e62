"""Names for roles that a reader knows without PropBank: `agent` for `A0`, `time` for `AM-TMP`."""

from collections.abc import Mapping
from functools import lru_cache

from advsrl.roles import base_role, is_core, is_modifier, short_role

OTHER = "other"

# Their own tags would mislead: by those, whoever goes, feels or fears would be a patient, and the
# verdict in "reach a verdict" a recipient.
_FIXED = {"A0": "agent", "A1": "patient", "AA": "cause"}

_MODIFIERS = {
    "TMP": "time",
    "LOC": "place",
    "GOL": "recipient",
    "PRD": "attribute",
    "DIR": "direction",
    "MNR": "manner",
    "EXT": "extent",
    "CXN": "extent",
    "CAU": "cause",
    "PRP": "purpose",
    "PNC": "purpose",
    "COM": "companion",
    "ADV": "circumstance",
    "ADJ": "modifier",
    "DIS": "discourse",
    "NEG": "negation",
    "MOD": "modal",
    "LVB": "light_verb",
    "PRR": "action",
}

# A numbered role takes the first name of its tag that no lower role has, or else the last.
_NUMBERED = {
    **{tag: [_MODIFIERS[tag]] for tag in ("TMP", "LOC", "PRD", "EXT", "CAU", "PRP", "COM")},
    "PAG": ["agent", "companion"],
    "PPT": ["patient", "theme"],
    "GOL": ["recipient", "beneficiary"],
    "DIR": ["source", "direction"],
    "SRC": ["source"],
    "MNR": ["instrument"],
}


def numbered_names(functions: Mapping[str, str]) -> dict[str, str]:
    """The names of a roleset's roles, from their function tags.

    >>> numbered_names({"A1": "PPT", "A2": "GOL", "A3": "VSP", "A4": "GOL"})
    {'A1': 'patient', 'A2': 'recipient', 'A3': 'other', 'A4': 'beneficiary'}
    """
    names: dict[str, str] = {}
    previous = None
    for role, tag in sorted(functions.items()):
        if role in _FIXED:
            names[role] = _FIXED[role]
        elif tag == "GOL" and previous == "source":  # verbs of motion list "from", and then "to"
            names[role] = "destination"
        elif is_core(role):
            choices = _NUMBERED.get(tag, [OTHER])
            names[role] = next((x for x in choices if x not in names.values()), choices[-1])
        previous = names.get(role)
    return names


@lru_cache(maxsize=4096)
def plain_name(role: str) -> str:
    """The name of a role whose function tag is unknown. A frame's element is its own name."""
    role = short_role(base_role(role))
    if is_modifier(role):
        return _MODIFIERS.get(role.removeprefix("AM-"), OTHER)
    return _FIXED.get(role, OTHER) if is_core(role) else role.lower()
