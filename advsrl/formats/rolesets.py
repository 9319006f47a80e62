"""PropBank's rolesets, one on each line of the file that `allennlp srl-corpus propbank` writes."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from advsrl.errors import InputError
from advsrl.formats.files import read_lines
from advsrl.lexicon import Fact

FILE_NAME = "rolesets.jsonl"


class Role(NamedTuple):
    function: str
    """Its function tag, such as `PAG` for the prototypical agent."""
    description: str


class Roleset(NamedTuple):
    id: str
    name: str
    aliases: list[tuple[str, str]]
    """The words that evoke it, each with its word class."""
    roles: dict[str, Role]

    def facts(self) -> Iterator[Fact]:
        """For a lexicon. They have names, numbers and tags, but none of the file's wording."""
        lemma, _, number = self.id.rpartition(".")
        yield "sense", lemma, f".{number}"
        for alias, _ in self.aliases:
            word, has_particle, _ = alias.partition("_")
            yield "alias", word, lemma.partition("_")[0] if has_particle else lemma
        for label, role in self.roles.items():
            yield "function", self.id, f"{label}={role.function}"


def write(roleset: Roleset) -> str:
    roles = {label: role._asdict() for label, role in roleset.roles.items()}
    return json.dumps(roleset._asdict() | {"roles": roles}, ensure_ascii=False) + "\n"


def read(path: Path) -> Iterator[Roleset]:
    """`path` is the file, or the folder that has it."""
    path = path / FILE_NAME if path.is_dir() else path
    for number, line in enumerate(read_lines(path), 1):
        if not line.isspace():
            try:
                data = json.loads(line)
                roles = {label: Role(**role) for label, role in data["roles"].items()}
                aliases = [(word, word_class) for word, word_class in data["aliases"]]
                yield Roleset(data["id"], data["name"], aliases, roles)
            except ValueError, KeyError, TypeError, AttributeError:
                cause = "expected a roleset, as `allennlp srl-corpus propbank` writes it"
                raise InputError(cause, path, number) from None
