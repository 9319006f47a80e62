"""The folder of a comparison. docs/comparing.md describes it."""

import gzip
import json
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from advsrl.annotation import Sentence
from advsrl.errors import InputError, quote
from advsrl.formats import srl_jsonl
from advsrl.formats.files import drafted
from advsrl.formats.json_checks import Json, parse_line
from advsrl_plugin.comparison.provenance import UNRECORDED

VERSION = 1
SUMMARY = "comparison.json"
PREDICATES = "predicates.json"


def write_json(path: Path, data: Json, indent: int | None = None) -> None:
    with drafted(path) as draft:
        draft.write_text(json.dumps({"version": VERSION, **data}, indent=indent), encoding="utf-8")


def read_json(path: Path) -> Json:
    try:
        data = parse_line(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(str(error), path) from None
    if data.get("version") != VERSION:
        raise InputError(f"version {quote(data.get('version'))} needs a newer advsrl_plugin", path)
    return data


class Run:
    """One variant and seed. Its `result` is written last, and says that the rest is there."""

    def __init__(self, comparison: Path, variant: str, seed: int) -> None:
        self.folder = comparison / "runs" / variant / f"seed-{seed}"
        self.training, self.log = self.folder / "training", self.folder / "log.txt"
        self.result_file = self.folder / "result.json"
        self.code_file = self.folder / "code.json"
        # Each holds the fingerprint of the training that it speaks of.
        self.started, self.finished = self.folder / ".started", self.folder / ".finished"
        self.sentences = cache(self._sentences)

    def is_done(self, fingerprint: str) -> bool:
        return (
            self.result_file.exists() and read_json(self.result_file)["fingerprint"] == fingerprint
        )

    def is_trained(self, fingerprint: str) -> bool:
        return _holds(self.finished, fingerprint) and (self.training / "model.tar.gz").exists()

    def can_recover(self, fingerprint: str) -> bool:
        return _holds(self.started, fingerprint) and any(self.training.glob("training_state_*.th"))

    def codes(self) -> list[Json]:
        """All the code that has worked on the run: it may have been resumed, or scored again."""
        return read_json(self.code_file)["codes"] if self.code_file.exists() else [UNRECORDED]

    def forget(self) -> None:
        """Makes the run start from nothing."""
        for file in (self.result_file, self.finished, self.started):
            file.unlink(missing_ok=True)

    @cached_property
    def result(self) -> Json:
        return read_json(self.result_file)

    def _sentences(self, test: str, side: str) -> list[Sentence]:
        """`side` is `gold` or `predicted`."""
        return list(srl_jsonl.read(self.folder / f"{test}.{side}.jsonl.gz"))

    def pairs(self, test: str) -> list[tuple[Sentence, Sentence]]:
        sides = self.sentences(test, "gold"), self.sentences(test, "predicted")
        return list(zip(*sides, strict=True))

    def write_sentences(self, test: str, side: str, sentences: Iterable[Sentence]) -> None:
        with gzip.open(self.folder / f"{test}.{side}.jsonl.gz", "wt", encoding="utf-8") as file:
            file.writelines(map(srl_jsonl.write, sentences))

    def features(self, test: str) -> np.ndarray:
        """The encoder's mean state, for each sentence that has a predicate."""
        return np.load(self.folder / f"{test}.features.npy").astype(np.float32)

    def write_features(self, test: str, features: np.ndarray) -> None:
        np.save(self.folder / f"{test}.features.npy", features.astype(np.float16))


def _holds(marker: Path, fingerprint: str) -> bool:
    return marker.exists() and marker.read_text() == fingerprint


class Comparison:
    """The finished runs that a folder's summary lists."""

    def __init__(self, folder: Path) -> None:
        if not (folder / SUMMARY).is_file():
            raise InputError(f"there is no {SUMMARY}: run allennlp srl-compare first", folder)
        self.summary = read_json(folder / SUMMARY)
        self.tests: list[str] = self.summary["tests"]
        variants = self.summary["variants"].items()
        self.runs = {
            name: {seed: Run(folder, name, seed) for seed in variant["seeds"]}
            for name, variant in variants
            if variant["seeds"]
        }
        self.baselines: dict[str, str] = {
            name: variant["baseline"]
            for name, variant in variants
            if name in self.runs and variant["baseline"] in self.runs
        }
        if not self.runs:
            raise InputError("no run has finished", folder)
        self.has_several_seeds = any(len(runs) > 1 for runs in self.runs.values())
        counted = folder / PREDICATES  # earlier releases did not write it
        self.predicates: Json = read_json(counted)["variants"] if counted.exists() else {}

    def first(self, variant: str | None = None) -> Run:
        """For what is the same in all runs, of the variant or of the comparison."""
        return next(iter(self.runs[variant or next(iter(self.runs))].values()))

    def gold(self, test: str) -> list[Sentence]:
        return self.first().sentences(test, "gold")
