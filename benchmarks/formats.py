"""Tokens a second for reading, writing and scoring each column format."""

import tempfile
from collections import deque
from functools import partial
from pathlib import Path

from advsrl.formats.format import Format
from advsrl.scoring import SCORERS
from advsrl.scoring.corpora import score_corpora
from advsrl_plugin import FORMATS, Sentence
from benchmarks.harness import arguments, race

NAMES = ["conll2005", "conll2009", "conll2012", "conllu_srl", "calor", "deep_srl", "srl_jsonl"]


def write(layout: Format, sentences: list[Sentence], path: Path) -> None:
    path.write_text("".join(map(layout.write, sentences)), encoding="utf-8")


def read(layout: Format, path: Path) -> None:
    deque(layout.read(path), maxlen=0)


def score(layout: Format, sentences: list[Sentence]) -> None:
    score_corpora(sentences, sentences, SCORERS[layout.task or "spans"]())


def main() -> None:
    args = arguments(__doc__, "conll2005").parse_args()
    corpus = list(FORMATS["conll2005"].read(args.data))
    tokens = sum(len(sentence.words) for sentence in corpus)
    print(f"\nThousands of tokens a second, on {tokens} tokens")
    with tempfile.TemporaryDirectory() as folder:
        for name in NAMES:
            layout, path = FORMATS[name], Path(folder, name)
            sentences = list(map(layout.fit, corpus))
            jobs = {
                "write": partial(write, layout, sentences, path),
                "read": partial(read, layout, path),
                "score": partial(score, layout, sentences),
            }
            seconds = race(jobs, args.rounds)
            print(
                f"{name:12}", *(f"{job} {tokens / s / 1000:5.0f}  " for job, s in seconds.items())
            )


if __name__ == "__main__":
    main()
