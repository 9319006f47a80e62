"""How far a job has come: all that it needs to go on from there."""

from typing import Any, NamedTuple

from advsrl.bulk.inputs import Mark
from advsrl.bulk.items import Item, Result
from advsrl.formats.json_checks import Json

_ERRORS_KEPT = 100


class Tally(NamedTuple):
    sentences: int = 0
    failures: int = 0
    errors: tuple[str, ...] = ()
    """The messages of the first failures."""

    def plus(self, result: Result) -> Tally:
        errors = (self.errors + result.errors)[:_ERRORS_KEPT]
        return Tally(self.sentences + result.sentences, self.failures + len(result.errors), errors)


class Progress(NamedTuple):
    mark: Mark = Mark()
    job: Tally = Tally()
    document: Tally = Tally()
    """Of the stretches so far, while a document's answer is under way."""
    id: Any = None
    """That of the last item that had one."""
    sentences_of_id: int = 0

    def sentences_before(self, item: Item) -> int:
        """In its document."""
        return self.sentences_of_id if item.repeats_id else 0

    def after(self, item: Item, result: Result, mark: Mark) -> Progress:
        document = Tally() if item.is_last else self.document.plus(result)
        sentences = self.sentences_before(item) + result.sentences
        numbering = (self.id, self.sentences_of_id) if item.id is None else (item.id, sentences)
        return Progress(mark, self.job.plus(result), document, *numbering)

    def to_json(self) -> Json:
        return self._asdict()

    @classmethod
    def from_json(cls, data: Json) -> Progress:
        job, document = (Tally(s, f, tuple(e)) for s, f, e in (data["job"], data["document"]))
        return cls(Mark(*data["mark"]), job, document, data["id"], data["sentences_of_id"])
