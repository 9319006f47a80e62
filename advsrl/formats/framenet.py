"""FrameNet's XML, which the French ASFALDA uses too: full texts, and lexical units' exemplars."""

import logging
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal
from unicodedata import normalize
from xml.etree.ElementTree import Element

from advsrl.annotation import NO_FRAME, Argument, Predicate, Sentence, Span, runs, tokens_of
from advsrl.errors import InputError, quote
from advsrl.formats.xml_files import read_xml

logger = logging.getLogger(__name__)

EXEMPLARS = "exemplars"
"""The domain of all lexical units' files, of which there are thousands."""

_ANNOTATED = ("MANUAL", "AUTO_EDITED")

type Form = Literal["NFC", "NFD"] | None


def read(
    path: Path, partial: bool | None = None, encoding: str | None = None
) -> Iterator[Sentence]:
    """Words are cut at white space. A sentence without frames is not annotated.

    `partial` says that unmarked words may be targets too. By default it holds for exemplars, and
    for a file in which some target is marked as evoking no frame, as ASFALDA's are.
    """
    root = read_xml(path, "fullTextAnnotation", "lexUnit", encoding=encoding)
    corpus, separator, _ = path.name.partition("__")
    domain = corpus if separator else None
    if are_exemplars := root.tag == "lexUnit":
        _name_exemplars(root, path)
        domain = EXEMPLARS
    if partial is None:
        frames = (annotation.get("frameName") for annotation in root.iter("annotationSet"))
        partial = are_exemplars or any(frame in NO_FRAME for frame in frames)
    notes: Counter[str] = Counter()
    form = _counted_form(root)
    for number, element in enumerate(root.iter("sentence"), 1):
        place = f"{path}: sentence {number} (ID {element.get('ID')})"
        try:
            sentence = _Text(element.findtext("text"), form, notes).sentence(element, partial)
        except ValueError as error:
            raise InputError(str(error), place) from None
        yield replace(sentence, domain=domain, place=place)
    if +notes:
        logger.info("%s: %s", path, "; ".join(f"{n} {what}" for what, n in (+notes).items()))


def _name_exemplars(unit: Element, path: Path) -> None:
    """A lexical unit's file gives its name and its frame once, and not on each annotation."""
    if not (unit.get("name") and unit.get("frame")):
        raise InputError("the <lexUnit> has no name or no frame", path)
    for annotation in unit.iter("annotationSet"):
        if annotation.find("layer[@name='Target']") is not None:
            annotation.attrib.setdefault("luName", unit.attrib["name"])
            annotation.attrib.setdefault("frameName", unit.attrib["frame"])


def _counted_form(root: Element) -> Form:
    """The form of accents whose characters the labels count, if the text is no longer in it.

    A program that saves "é" as two characters, or those two as one, leaves the numbers as they are.
    """
    fitting: dict[Form, int] = {None: 0, "NFC": 0, "NFD": 0}
    for element in root.iter("sentence"):
        if (text := element.findtext("text", "")).isascii():
            continue
        labels = [(label.get("start"), label.get("end")) for label in element.iter("label")]
        for form in fitting:
            words = _words(normalize(form, text) if form else text)
            starts, ends = {str(start) for start, _ in words}, {str(end - 1) for _, end in words}
            fitting[form] += sum(start in starts and end in ends for start, end in labels)
    return max(fitting, key=fitting.__getitem__)


def _words(text: str) -> tuple[Span, ...]:
    return tuple(match.span() for match in re.finditer(r"\S+", text))


class _Text:
    """One sentence's text, which turns the labels on its characters into spans of words."""

    def __init__(self, text: str | None, form: Form, notes: Counter[str]) -> None:
        if text is None:
            raise ValueError("it has no <text>")
        self._text = text
        self._notes = notes
        self._offsets = _words(text)
        counted = normalize(form, text) if form else text
        self._length = len(counted)
        edges = _words(counted) if form else self._offsets
        self._starts = [start for start, _ in edges]
        self._ends = [end for _, end in edges]

    def sentence(self, element: Element, partial: bool) -> Sentence:
        sets = element.findall("annotationSet")
        frames = [s for s in sets if s.get("frameName")]
        annotated = [s for s in frames if s.get("status") in _ANNOTATED]
        self._notes["frames that nobody has checked left out"] += len(frames) - len(annotated)
        predicates = sorted(filter(None, map(self._predicate, annotated)), key=lambda p: p.target)
        tags = self._pos_tags(sets)
        return Sentence(
            tuple(self._text[start:end] for start, end in self._offsets),
            tuple(predicates) or None,
            partial=partial,
            features={"pos": tags} if tags else {},
            text=self._text.strip(),
            offsets=self._offsets,
            id=element.get("ID"),
        )

    def _predicate(self, annotation: Element) -> Predicate | None:
        target: list[Span] = []
        arguments: list[Argument] = []
        for layer in annotation.iterfind("layer"):
            if layer.get("name") == "Target":
                target += map(self._span, _placed(layer))
            elif layer.get("name") == "FE" and layer.get("rank", "1") == "1":
                arguments += (Argument(_name(x), *self._span(x)) for x in _placed(layer))
                self._notes["null instantiations left out"] += len(layer) - len(_placed(layer))
            elif layer.get("name") == "FE":
                self._notes["elements of a lower rank left out"] += len(layer)
        if not target:
            self._notes["frames without a target left out"] += 1
            return None
        return Predicate(
            runs(sorted(set(tokens_of(target)))),
            annotation.get("luName", "").strip() or None,
            annotation.get("frameName", "").strip() or None,
            tuple(sorted(arguments, key=lambda argument: (argument.start, -argument.end))),
        )

    def _span(self, label: Element) -> Span:
        """The words that the label's characters touch. In the file, `end` is inclusive."""
        start, end = label.get("start", ""), label.get("end", "")
        where = f"{quote(label.get('name'))} at characters {start} to {end}"
        if not (start.isdecimal() and end.isdecimal() and int(start) <= int(end) < self._length):
            raise ValueError(f"{where} does not lie in the text's {self._length} characters")
        first, last = bisect_right(self._ends, int(start)), bisect_right(self._starts, int(end))
        if first >= last:
            raise ValueError(f"{where} covers no word")
        exact = (self._starts[first], self._ends[last - 1]) == (int(start), int(end) + 1)
        self._notes["labels moved to the edges of words"] += not exact
        return first, last

    def _pos_tags(self, sets: list[Element]) -> tuple[str, ...]:
        """For each word, the tag that starts where it does."""
        tags = {
            label.get("start"): label.get("name") or "_"
            for annotation in sets
            for layer in annotation.iterfind("layer")
            if layer.get("name") in ("PENN", "BNC")
            for label in layer
        }
        return tuple(tags.get(str(start), "_").upper() for start in self._starts) if tags else ()


def _placed(layer: Element) -> list[Element]:
    return [label for label in layer if "start" in label.attrib or "end" in label.attrib]


def _name(label: Element) -> str:
    if not (name := label.get("name", "").strip()):
        raise ValueError("a frame element has no name")
    return name
