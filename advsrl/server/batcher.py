"""Labelling the sentences of concurrent requests together, and in turns."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

from advsrl.annotation import Sentence

type Label = Callable[[Sequence[Sentence]], list[Sentence]]


class _Job:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = list(sentences)
        # Sentences of like length batch best.
        self.waiting = sorted(range(len(sentences)), key=lambda n: len(sentences[n].words))
        self.future: Future[list[Sentence]] = Future()


class Batcher:
    """Runs `label` on a thread of its own, in rounds of about `words` words.

    A round starts as soon as the last has ended, so a lone request waits for no company. It takes
    a sentence from each request in turn, so a short request need not wait for a long one to end.
    """

    def __init__(self, label: Label, words: int) -> None:
        self._label, self._words = label, words
        self._jobs: deque[_Job] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="advsrl batcher", daemon=True)

    def __enter__(self) -> Batcher:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def submit(self, sentences: Sequence[Sentence]) -> Future[list[Sentence]]:
        """Cancelling the future stops the work at the next round."""
        job = _Job(sentences)
        if not sentences:
            job.future.set_result([])
        with self._changed:
            self._jobs.append(job)
            self._changed.notify()
        return job.future

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs or self._closed)
                if self._closed:
                    return
                turns = self._next_round()
            self._label_round(turns)
            del turns  # or an idle server would keep the last request

    def _next_round(self) -> dict[_Job, list[int]]:
        turns: dict[_Job, list[int]] = {}
        words = 0
        while self._jobs and words < self._words:
            if not (job := self._jobs.popleft()).future.done():
                turns.setdefault(job, []).append(n := job.waiting.pop())
                words += len(job.sentences[n].words) + 1
                if job.waiting:
                    self._jobs.append(job)
        return turns

    def _label_round(self, turns: dict[_Job, list[int]]) -> None:
        places = [(job, n) for job, taken in turns.items() for n in taken]
        try:
            labelled = self._label([job.sentences[n] for job, n in places])
        except Exception as error:
            for job, taken in turns.items():
                if len(turns) > 1:  # only the request that caused it should fail
                    self._label_round({job: taken})
                else:
                    with suppress(InvalidStateError):
                        job.future.set_exception(error)
            return
        for (job, n), sentence in zip(places, labelled, strict=True):
            job.sentences[n] = sentence
        for job in turns:
            if not job.waiting:
                with suppress(InvalidStateError):  # it was cancelled meanwhile
                    job.future.set_result(job.sentences)
