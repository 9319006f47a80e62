"""Seconds and peak memory of each stage, on a corpus and on many copies of it."""

import multiprocessing
import resource
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from advsrl.formats.conversion import convert
from advsrl.scoring import SCORERS
from advsrl.scoring.corpora import score_corpora
from advsrl_plugin import FORMATS, Sentence
from benchmarks.harness import arguments, epoch, prepare_on_file


def copied(path: str, copies: int) -> Iterator[Sentence]:
    """Each copy has long words of its own, so that the vocabulary grows too."""
    for copy in range(copies):
        for sentence in FORMATS["conll2005"].read(path):
            words = (f"{word}{copy}" if len(word) > 8 else word for word in sentence.words)
            yield replace(sentence, words=tuple(words))


@contextmanager
def stage(name: str) -> Iterator[None]:
    start = time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(
        f"{name:28} {time.process_time() - start:7.1f} CPU seconds, {peak:4.1f} GB so far",
        flush=True,
    )


def measure(data: str, copies: int) -> None:
    layout = FORMATS["conll2005"]
    print(f"\n{copies} times the corpus")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.txt")
        with path.open("w", encoding="utf-8") as file:
            file.writelines(map(layout.write, copied(data, copies)))
        with stage("reading"):
            deque(layout.read(path), maxlen=0)
        with stage("reading twice and scoring"):
            score_corpora(layout.read(path), layout.read(path), SCORERS["spans"]())
        with stage("converting"):
            convert(layout.read(path), FORMATS["srl_jsonl"], Path(folder, "corpus.jsonl"))
        with stage("clustering and indexing"):
            small = {"layers": 1, "hidden": 32, "format": "conll2005"}
            job = prepare_on_file(
                Path(folder), "he2017_adv", path, "{model+: {detector:: null}}", **small
            )
        with stage("an epoch"):
            epoch(job.trainer)()


def main() -> None:
    parser = arguments(__doc__, "conll2005")
    parser.add_argument("--copies", type=int, default=10)
    args = parser.parse_args()
    for copies in (1, args.copies):
        process = multiprocessing.Process(target=measure, args=(args.data, copies))
        process.start()
        process.join()


if __name__ == "__main__":
    main()
