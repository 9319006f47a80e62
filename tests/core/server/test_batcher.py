import threading
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsrl import Sentence
from advsrl.server.batcher import Batcher


def sentences(word, *lengths):
    return [Sentence((word,) * length) for length in lengths]


class Model:
    """Notes each batch's first words, and refuses the word "bad"."""

    def __init__(self):
        self.batches, self.started, self.gate = [], threading.Event(), threading.Event()

    def __call__(self, batch):
        self.batches.append("".join(s.words[0] for s in batch))
        self.started.set()
        assert self.gate.wait(30)
        if "bad" in self.batches[-1]:
            raise RuntimeError("bad")
        return [replace(s, predicates=()) for s in batch]


def by_length(waiting):
    """Up to four sentences of one length share a batch."""
    for length in {len(s.words) for s in waiting}:
        alike = [n for n, s in enumerate(waiting) if len(s.words) == length]
        yield from (alike[n : n + 4] for n in range(0, len(alike), 4))


def run(*jobs, cancel=False, threads=1):
    """The other jobs come while the first batch of the first is under way."""
    with Batcher(model := Model(), by_length, threads) as batcher:
        futures = [batcher.submit(jobs[0])]
        assert model.started.wait(30)
        futures += map(batcher.submit, jobs[1:])
        if cancel:
            futures[0].cancel()
        model.gate.set()
        for future in futures[cancel:]:
            future.exception(30)
    return model.batches, futures


def test_short_requests_share_a_batch_and_overtake_a_long_one():
    short = sentences("a", 2), sentences("b", 3), sentences("c", 2)
    assert run(sentences("L", *[1] * 10), *short)[0] == ["LLLL", "LLLL", "ac", "b", "LL"]


def test_a_cancelled_request_is_dropped():
    assert run(sentences("L", *[1] * 99), sentences("a", 1), cancel=True)[0] == ["LLLL", "a"]


def test_a_failure_stays_with_its_request():
    _, (_, bad, good) = run(sentences("a", 1), sentences("bad", 1), sentences("b", 1))
    assert good.result() == [Sentence(("b",), ())]
    with pytest.raises(RuntimeError):
        bad.result()


@given(st.lists(st.lists(st.integers(1, 3), max_size=6), max_size=5), st.integers(1, 3))
def test_each_request_gets_its_own_sentences_in_order(lengths, threads):
    jobs = [sentences(str(n), *sizes) for n, sizes in enumerate([[1], *lengths])]
    results = [future.result() for future in run(*jobs, threads=threads)[1]]
    assert results == [[replace(s, predicates=()) for s in job] for job in jobs]
