"""A job: inputs, through workers, to an output."""

import hashlib
import logging
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

from advsrl.bulk.bursts import between_pauses, first_and_rest
from advsrl.bulk.inputs import Inputs, Mark
from advsrl.bulk.items import Item
from advsrl.bulk.model import Model, release
from advsrl.bulk.outputs import Converted, output_named
from advsrl.bulk.progress import Progress
from advsrl.bulk.tasks import Workers
from advsrl.documents.kinds import is_gzipped, opened
from advsrl.formats.files import drafted
from advsrl.formats.json_checks import Json

logger = logging.getLogger(__name__)


class Job:
    """`form` is one of `outputs.FORMS`. Each failure is logged, and the job goes on."""

    def __init__(self, inputs: Inputs, model: Model, form: str, title: str) -> None:
        self._inputs, self._model, self._form = inputs, model, form
        self._output = output_named(form, title)
        self.progress = Progress()

    def stream(self, workers: Workers, file: IO[bytes], watch: Callable[[Progress], None]) -> None:
        """Writes to `file` as the answers come."""
        watch(self.progress)
        self._output.write(self._texts(workers, watch), file)

    def save(
        self, workers: Workers, path: Path, watch: Callable[[Progress], None], restart: bool = False
    ) -> None:
        """Writes `path` whole or not at all, going on from where the same job stopped before."""
        from advsrl.bulk.journal import journal_for  # its lock takes time to import

        with journal_for(path, self._identity(), restart) as journal:
            self._take_up(journal.start, watch)
            for text in self._texts(workers, watch):
                journal.append(text)
                if not self._inputs.has_pipe and journal.is_due():
                    journal.save(self.progress)
            journal.save(None if self._inputs.has_pipe else self.progress)
            if path.exists() and self.progress.job.failures and not self.progress.job.sentences:
                logger.warning("%s: left as it was, since nothing could be labelled", path)
            else:
                whole = self._finished(journal.text, path)
                with drafted(path) as draft:
                    shutil.move(whole, draft)

    def _take_up(self, progress: Progress, watch: Callable[[Progress], None]) -> None:
        self.progress, done = progress, progress.job
        if progress.mark != Mark():
            logger.info("going on from an earlier run, after sentence %s", f"{done.sentences:,}")
        for error in done.errors:
            logger.error("%s", error)
        if more := done.failures - len(done.errors):
            logger.error("the earlier run had %s more failures", f"{more:,}")
        watch(progress)

    def _texts(self, workers: Workers, watch: Callable[[Progress], None]) -> Iterator[bytes]:
        """Each item's text. `progress` covers it by the time that it is yielded."""
        under_way: deque[tuple[Item, Mark]] = deque()
        last_id = self.progress.id

        def noted(burst: Iterable[tuple[Item, Mark]]) -> Iterator[Item]:
            nonlocal last_id
            for item, mark in burst:
                if item.id is not None:
                    item, last_id = replace(item, repeats_id=item.id == last_id), item.id
                under_way.append((item, mark))
                yield item

        bursts = between_pauses if self._inputs.has_pipe else first_and_rest
        for burst in bursts(self._inputs.items(self.progress.mark)):
            for result in workers.label(noted(burst), self._output.render):
                item, mark = under_way.popleft()
                text = self._output.text(result, item, self.progress)
                for error in result.errors:
                    logger.error("%s", error)
                self.progress = self.progress.after(item, result, mark)
                watch(self.progress)
                yield text.encode(errors=self._output.unencodable)

    def _finished(self, text: Path, path: Path) -> Path:
        """The file for `path` that the journal's `text` makes."""
        is_converted = isinstance(self._output, Converted)
        if not (is_converted or is_gzipped(path)):
            return text
        whole = text.with_name("finished.gz" if is_gzipped(path) else "finished")
        try:
            with text.open("rb") as source, opened(whole, "wb") as file:
                if is_converted:
                    self._output.write(source, file)
                else:
                    shutil.copyfileobj(source, file)
        except BaseException:
            whole.unlink(missing_ok=True)
            raise
        return whole

    def _identity(self) -> Json:
        model = self._model
        rolesets = [hashlib.sha256(file.read_bytes()).hexdigest() for file in model.roleset_files()]
        options = (self._form, self._inputs.reading, model.options, rolesets, model.needs_torch)
        return {
            "input": None if self._inputs.has_pipe else self._inputs.fingerprint(),
            "model": model.fingerprint,
            "choice of options": repr(options),
            "release of advsrl": release(),
        }
