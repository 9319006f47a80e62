"""The forms that answers are written in."""

import io
import json
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from advsrl.bulk.items import Item, Result
from advsrl.bulk.progress import Progress, Tally
from advsrl.bulk.readable import as_readable, printable
from advsrl.errors import InputError
from advsrl.events import events, write_csv, write_parquet
from advsrl.formats import WRITABLE
from advsrl.formats.json_checks import Json
from advsrl.labelling.answers import Answer, as_corpus

_SENTENCE_IN_ID = re.compile(r"(?<=@)\d+(?=:[\d.]+$)")


class Output:
    """Workers `render` answers, and the job turns each into its `text`, in the input's order."""

    unencodable = "replace"
    """For half a surrogate pair, which stands for a bad byte in a file's name."""

    def render(self, answer: Answer, item: Item) -> Any:
        raise NotImplementedError

    def text(self, result: Result, item: Item, before: Progress) -> str:
        return result.rendered or ""

    def write(self, texts: Iterable[bytes], file: IO[bytes]) -> None:
        for text in texts:
            file.write(text)
            file.flush()


class Converted(Output):
    """A form that cannot be added to. Its text is JSON lines, which `write` converts."""

    def write(self, texts: Iterable[bytes], file: IO[bytes]) -> None:
        self.convert((json.loads(line) for text in texts for line in text.splitlines()), file)

    def convert(self, records: Iterator[Json], file: IO[bytes]) -> None:
        raise NotImplementedError


class Answers(Output):
    """A line for each request. A document's line is written as its stretches are labelled."""

    unencodable = "backslashreplace"  # which is how JSON spells it

    def render(self, answer: Answer, item: Item) -> Any:
        if item.offset is None:
            return _line(answer)
        head = {key: value for key, value in answer.items() if key != "sentences"}
        return _json(head)[:-1] + ', "sentences": [', _json(answer["sentences"])[1:-1]

    def text(self, result: Result, item: Item, before: Progress) -> str:
        if item.offset is None:
            return _error_line(item, result.errors[0]) if result.errors else result.rendered
        whole = before.document.plus(result)
        head, sentences = result.rendered
        if item.offset == 0 and item.is_last and whole.failures and not whole.sentences:
            return _error_line(item, _summary(whole))
        start = (
            head if item.offset == 0 else ", " if before.document.sentences and sentences else ""
        )
        error = f', "error": {_json(_summary(whole))}' if whole.failures else ""
        return start + sentences + (f"]{error}}}\n" if item.is_last else "")


class Readable(Output):
    def render(self, answer: Answer, item: Item) -> str:
        return "".join(map(as_readable, answer.get("sentences", [answer])))

    def text(self, result: Result, item: Item, before: Progress) -> str:
        is_named = item.id is not None and result.sentences and not before.sentences_before(item)
        return (f"# {printable(str(item.id))}\n\n" if is_named else "") + (result.rendered or "")


class Corpus(Output):
    def __init__(self, format: str) -> None:
        self._format = format

    def render(self, answer: Answer, item: Item) -> str:
        return "".join(as_corpus(s, self._format) for s in answer.sentences if s.words)


class Events(Converted):
    def render(self, answer: Answer, item: Item) -> list[Json]:
        # Offsets start anew in each request, so `events` must see that one goes on from another.
        earlier = [{"id": item.id, "sentences": []}] if item.repeats_id and not item.offset else []
        return list(events([*earlier, _identified(answer, item)]))

    def text(self, result: Result, item: Item, before: Progress) -> str:
        shift = before.sentences_before(item)
        return "".join(_line(_renumbered(row, shift)) for row in result.rendered or ())


class Csv(Events):
    def convert(self, records: Iterator[Json], file: IO[bytes]) -> None:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        try:
            write_csv(records, text)
        finally:
            text.detach()


class Parquet(Events):
    def __init__(self) -> None:
        if find_spec("pyarrow") is None:  # now, and not when all is labelled
            raise InputError("Parquet needs the [parquet] extra; install that")

    def convert(self, records: Iterator[Json], file: IO[bytes]) -> None:
        write_parquet(records, file)


class Page(Converted):
    def __init__(self, title: str) -> None:
        self._title = title

    def render(self, answer: Answer, item: Item) -> str:
        return _line(_identified(answer, item)) if answer.sentences else ""

    def text(self, result: Result, item: Item, before: Progress) -> str:
        errors = (_line({"id": item.place, "error": error}) for error in result.errors)
        return "".join(errors) + super().text(result, item, before)

    def convert(self, records: Iterator[Json], file: IO[bytes]) -> None:
        from advsrl.pages import write_answers

        with tempfile.TemporaryDirectory() as folder:
            write_answers(records, page := Path(folder, "page.html"), self._title)
            with page.open("rb") as whole:
                shutil.copyfileobj(whole, file)


_FORMS = {"jsonl": Answers, "text": Readable, "csv": Csv, "parquet": Parquet}
FORMS = (*_FORMS, "html", *WRITABLE)


def output_named(form: str, title: str) -> Output:
    return Page(title) if form == "html" else _FORMS[form]() if form in _FORMS else Corpus(form)


def _identified(answer: Answer, item: Item) -> Answer:
    """A request without an id is known by its file and line."""
    if answer.get("id") is None:
        answer["id"] = item.place
    return answer


def _renumbered(row: Json, shift: int) -> Json:
    """A worker numbers sentences from 0, since it cannot know how many came before."""
    if shift:
        row["sentence"] += shift
        for key in filter(row.get, ("id", "within")):
            row[key] = _SENTENCE_IN_ID.sub(str(row["sentence"]), row[key])
    return row


def _error_line(item: Item, error: str) -> str:
    return _line(({} if item.id is None else {"id": item.id}) | item.carried | {"error": error})


def _summary(tally: Tally) -> str:
    return tally.errors[0] + (f" (and {tally.failures - 1} more)" if tally.failures > 1 else "")


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _line(value: Any) -> str:
    return _json(value) + "\n"
