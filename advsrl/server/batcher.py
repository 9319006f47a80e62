"""Labelling the sentences of concurrent requests together, and in turns."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from itertools import count
from threading import Condition, Thread

from advsrl.annotation import Sentence

_WORDS_IN_VIEW = 1500
"""How many waiting words are searched for sentences that can share a batch."""


class _Job:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences, self.unlabelled = list(sentences), len(sentences)
        self.waiting = sorted(range(len(sentences)), key=lambda n: len(sentences[n].words))
        """Taken from the end, so that sentences of like length follow each other."""
        self.future: Future[list[Sentence]] = Future()

    def next_in_line(self, words: float) -> list[int]:
        """At least one sentence."""
        found = []
        for n in reversed(self.waiting):
            found.append(n)
            if (words := words - len(self.sentences[n].words) - 1) <= 0:
                break
        return found


type _Batch = dict[_Job, list[int]]


class Batcher:
    """Runs `label` on its `threads`, a batch at a time.

    A free thread serves the request that has waited longest, along with every waiting sentence
    that `batches` puts beside that one's. Requests with more sentences then go to the back. So a
    lone request waits for no company, and a short one need not wait for a long one to end.
    """

    def __init__(
        self,
        label: Callable[[Sequence[Sentence]], list[Sentence]],
        batches: Callable[[Sequence[Sentence]], Iterable[list[int]]],
        threads: int,
    ) -> None:
        self._label, self._batches = label, batches
        self._jobs: list[_Job] = []
        self._changed, self._closed = Condition(), False
        self._threads = [Thread(target=self._run, daemon=True) for _ in range(threads)]

    def __enter__(self) -> Batcher:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def submit(self, sentences: Sequence[Sentence]) -> Future[list[Sentence]]:
        """Cancelling the future drops the sentences that still wait."""
        job = _Job(sentences)
        if not sentences:
            job.future.set_result([])
        with self._changed:
            self._jobs.append(job)
            self._changed.notify_all()
        return job.future

    def _run(self) -> None:
        while not self._closed:
            self._label_batch(self._next_batch())

    def _next_batch(self) -> _Batch:
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._closed)
            jobs = [job for job in self._jobs if not job.future.done()]
            in_view: list[tuple[_Job, int]] = []
            words = 0
            for job in jobs:
                if words < _WORDS_IN_VIEW:
                    line = job.next_in_line(_WORDS_IN_VIEW / len(jobs))
                    in_view += ((job, n) for n in line)
                    words += sum(len(job.sentences[n].words) for n in line)
            batch: _Batch = {}
            for index in self._beside_the_first([job.sentences[n] for job, n in in_view]):
                job, n = in_view[index]
                batch.setdefault(job, []).append(n)
                del job.waiting[next(k for k in count(-1, -1) if job.waiting[k] == n)]
            self._jobs = sorted((job for job in jobs if job.waiting), key=batch.__contains__)
            return batch

    def _beside_the_first(self, sentences: Sequence[Sentence]) -> list[int]:
        try:
            return next((batch for batch in self._batches(sentences) if 0 in batch), [])
        except Exception:  # the sentence that caused it fails again when its turn comes
            return [0] if sentences else []

    def _label_batch(self, batch: _Batch) -> None:
        places = [(job, n) for job, taken in batch.items() for n in taken]
        try:
            labelled = self._label([job.sentences[n] for job, n in places]) if places else []
        except Exception as error:
            for job, taken in batch.items():
                if len(batch) > 1:  # only the request that caused it should fail
                    self._label_batch({job: taken})
                else:
                    with suppress(InvalidStateError):
                        job.future.set_exception(error)
            return
        with self._changed:
            for (job, n), sentence in zip(places, labelled, strict=True):
                job.sentences[n] = sentence
                job.unlabelled -= 1
                if not job.unlabelled:
                    with suppress(InvalidStateError):  # it was cancelled meanwhile
                        job.future.set_result(job.sentences)
