"""The unit of work, and labelling a stream of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import tee
from typing import Any, NamedTuple

from advsrl.formats.json_checks import Json
from advsrl.labelling.answers import Answer
from advsrl.labelling.labeller import Labeller
from advsrl.labelling.requests import Request


@dataclass(frozen=True, slots=True)
class Item:
    """A request, a table's row, a stretch of a document, or a place that could not be read."""

    place: str
    """`file:line`, or a document's path."""
    request: Json = field(default_factory=lambda: {"text": ""})
    carried: Json = field(default_factory=dict)
    """What the answer repeats beside the request's own keys."""
    errors: tuple[str, ...] = ()
    """What could not be read here. Of a stretch, the rest is labelled all the same."""
    offset: int | None = None
    """Where a stretch starts in its document."""
    is_last: bool = True
    """False for a stretch that another follows."""
    repeats_id: bool = False
    """Whether the last item with an id had this one. Then both are of one document."""

    @property
    def id(self) -> Any:
        return self.carried.get("id", self.request.get("id"))

    @property
    def size(self) -> int:
        """Roughly how much work it is, in characters."""
        text = self.request.get("text") or self.request.get("sentence") or self.request.get("words")
        return 20 + len(str(text))

    def parse(self, labeller: Labeller) -> Request:
        """Raises `ValueError` if the model cannot label it."""
        if self.offset and labeller.tables.has_detector:
            sentences = labeller.splitter.sentences(self.request["text"], self.offset)
            return Request(labeller.network.prepare(sentences), True, self.carried)
        request = labeller.parse(self.request)
        return replace(request, carried=request.carried | self.carried)


class Result(NamedTuple):
    rendered: Any
    """The answer, as far as the output can write it without knowing the items before it."""
    sentences: int
    errors: tuple[str, ...]


Render = Callable[[Answer, Item], Any]


def label(items: Iterable[Item], labeller: Labeller, render: Render) -> Iterator[Result]:
    """A result for each item, in order. One that is bad does not stop the others."""
    ahead, behind = tee(_parsed(item, labeller) for item in items)
    answers = labeller.answer(request for _, request in ahead)
    for answer, (item, _) in zip(answers, behind, strict=True):
        try:
            yield Result(render(answer, item), len(answer.sentences), item.errors)
        except ValueError as error:  # the output's layout cannot hold it
            yield Result(None, 0, (*item.errors, f"{item.place}: {error}"))


def _parsed(item: Item, labeller: Labeller) -> tuple[Item, Request]:
    try:
        return item, item.parse(labeller)
    except ValueError as error:
        failed = replace(item, errors=(*item.errors, f"{item.place}: {error}"))
        return failed, Request([], True, item.carried)
