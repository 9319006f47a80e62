"""PropBank's frame files: the rolesets, and their examples."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

from lxml import etree

from advsrl.annotation import Argument, Predicate, Sentence, runs
from advsrl.formats.rolesets import Role, Roleset
from advsrl.roles import short_role
from advsrl.text.word_pieces import TREEBANK_SPELLINGS
from advsrl_plugin.corpora.sources import Source

FRAMES = Source(
    "propbank/propbank-frames", "c66e0ccf28b53f00051b187db83e937b5bee2e32", r"frames/[^/]*\.xml"
)

CREDIT = f"""\
The rolesets and examples are adapted from PropBank's frame files, version 3.4, by the PropBank
project, University of Colorado Boulder. Like those, they are under CC BY-SA 4.0:
https://creativecommons.org/licenses/by-sa/4.0/
Cite Pradhan et al. 2022, "PropBank Comes of Age".
{FRAMES.url}
"""

DOMAIN = "frame_examples"

_WORD_CLASSES = {"v": "verb", "n": "noun", "j": "adjective"}
_ROLE = re.compile(r"([CR]-)?A([0-5A]|M-(?!DSP|TOP)[A-Z]{3})")
_TRACE = re.compile(r"\[?\*.*|\[0\]")


def read(paths: Iterable[Path]) -> Iterator[tuple[Roleset, list[Sentence | None]]]:
    """Each roleset that a verb, noun or adjective evokes, with its examples.

    An example is `None` if it is damaged, or if it also stands in a test set.
    """
    in_test_sets = set((files(__package__) / "examples_in_test_sets.txt").read_text().split())
    seen = set()
    parser = etree.XMLParser(recover=True, resolve_entities=False)  # two files are not well-formed
    for path in paths:
        for element in etree.parse(path, parser).iter("roleset"):
            roleset = _roleset(element)
            if "." in roleset.id and roleset.aliases and roleset.id not in seen:
                seen.add(roleset.id)
                numbered = enumerate(element.iter("example"), 1)
                names = ((f"{roleset.id}#{number}", example) for number, example in numbered)
                yield (
                    roleset,
                    [None if n in in_test_sets else _example(roleset, e, n) for n, e in names],
                )


def _roleset(element: Any) -> Roleset:
    aliases = [
        ("_".join(alias.text.lower().split()), _WORD_CLASSES[alias.get("pos")])
        for alias in element.iter("alias")
        if alias.get("pos") in _WORD_CLASSES and (alias.text or "").strip()
    ]
    roles = {
        f"A{role.get('n').upper()}": Role(role.get("f", "").upper(), role.get("descr", ""))
        for role in element.iter("role")
        if _ROLE.fullmatch(f"A{role.get('n', '').upper()}")
    }
    return Roleset(element.get("id"), element.get("name", ""), aliases, roles)


def _example(roleset: Roleset, element: Any, name: str) -> Sentence | None:
    words = (element.findtext("text") or "").split()
    if len(relations := element.findall("propbank/rel")) != 1 or any(map(_TRACE.fullmatch, words)):
        return None
    try:
        tokens = sorted(map(int, relations[0].get("relloc").split()))
        stated = [(" ".join(words[n] for n in tokens), relations[0].text)]
        arguments = []
        for argument in element.iterfind("propbank/arg"):
            start, end = int(argument.get("start")), int(argument.get("end")) + 1
            role = short_role(argument.get("type")).replace("PNC", "PRP")  # its older name
            arguments.append(Argument(role, start, end))
            stated.append((" ".join(words[start:end]), argument.text))
        if any(found.lower().split() != (text or "").lower().split() for found, text in stated):
            return None
        predicate = _predicate(roleset, words, tokens, arguments)
        words = [TREEBANK_SPELLINGS.get(word, word) for word in words]
        if predicate is None:
            return None
        return Sentence(tuple(words), (predicate,), partial=True, domain=DOMAIN, id=name)
    except ValueError, IndexError, TypeError, AttributeError:  # offsets that are none
        return None


def _predicate(
    roleset: Roleset, words: list[str], tokens: list[int], arguments: list[Argument]
) -> Predicate | None:
    """`None` unless the relation is one word, or a verb with all of its particle."""
    if len(tokens) > 1 and words[tokens[0]].lower() == "to":
        tokens = tokens[1:]
    lemma = roleset.id.rpartition(".")[0]
    form, *particle = (words[n].lower() for n in tokens)
    is_one_word = "_" not in lemma or any(form.startswith(alias) for alias, _ in roleset.aliases)
    if not (particle == lemma.split("_")[1:] if particle else is_one_word):
        return None
    verb = [Argument("C-V" if n else "V", *span) for n, span in enumerate(runs(tokens))]
    parts = sorted([*arguments, *verb], key=lambda part: part.start)
    if any(a.end > b.start for a, b in pairwise(parts)):
        return None
    if not all(_ROLE.fullmatch(argument.role) for argument in arguments):
        return None
    target = ((tokens[0], tokens[0] + 1),)
    kind = "verb" if particle else _word_class(form, roleset)
    return Predicate.from_parts(target, lemma, roleset.id, parts, kind=kind)


def _word_class(form: str, roleset: Roleset) -> str | None:
    """That of the aliases which `form` can be a form of, if they agree. Examples state none."""
    classes = {
        word_class
        for alias, word_class in roleset.aliases
        if form in (alias, alias + "s", alias + "es", alias[:-1] + "ies")
        or (word_class == "verb" and form.endswith(("ed", "ing", "en")))
    } or {word_class for _, word_class in roleset.aliases if word_class != "noun"}
    return classes.pop() if len(classes) == 1 else None
