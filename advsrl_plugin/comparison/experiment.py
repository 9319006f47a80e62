"""An experiment file, and the runs that it asks for."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from _jsonnet import evaluate_file

from advsrl.errors import InputError, quote
from advsrl.formats import FORMATS
from advsrl.formats.files import DataPath, find_files
from advsrl.formats.json_checks import Json, check_keys, require

_NAME = re.compile(r"[^\W_][\w.+-]*")  # names become folders, and cells of a table
_EVERY_CONFIG_HAS = {"dataset_reader", "train_data_path"}


@dataclass(frozen=True)
class Job:
    """One variant with one seed. The fingerprints change with the config and with the data."""

    variant: str
    seed: int
    config: Json
    tests: Mapping[str, DataPath]
    training_fingerprint: str
    fingerprint: str


@dataclass(frozen=True)
class Experiment:
    variants: Mapping[str, Json]
    baselines: Mapping[str, str]
    """What each variant is compared with. A baseline itself is not a key."""
    tests: Mapping[str, DataPath]
    seeds: list[int]
    allow_overlap: list[str]
    """The test sets that may share any number of sentences with what the variants read."""

    @classmethod
    def from_file(cls, path: Path, arguments: Mapping[str, str]) -> Experiment:
        """`arguments` are those of the file, if it is a function."""
        try:
            return cls._from_json(json.loads(evaluate_file(str(path), tla_vars=dict(arguments))))
        except (RuntimeError, ValueError) as error:
            raise InputError(str(error).strip(), path) from None

    @classmethod
    def _from_json(cls, data: Any) -> Experiment:
        keys = {"variants", "baseline", "baselines", "tests", "seeds", "allow_overlap"}
        check_keys(data, keys, "an experiment")
        variants, tests = _named(data, "variants"), _named(data, "tests")
        for name, config in variants.items():
            if not (isinstance(config, dict) and config.keys() >= _EVERY_CONFIG_HAS):
                raise ValueError(f"the variant {name!r} is not a training config: {quote(config)}")
        exceptions = require(data, "baselines", dict) if "baselines" in data else {}
        baseline = require(data, "baseline", str)
        for name in (baseline, *exceptions, *exceptions.values()):
            if not (isinstance(name, str) and name in variants):
                raise ValueError(f"{quote(name)} is not a variant; they are {', '.join(variants)}")
        references = {baseline, *exceptions.values()}
        baselines = {name: baseline for name in variants if name not in references} | exceptions
        allowed = require(data, "allow_overlap", list) if "allow_overlap" in data else []
        for name in allowed:
            if not (isinstance(name, str) and name in tests):
                raise ValueError(f"{quote(name)} is not a test set; they are {', '.join(tests)}")
        return cls(variants, baselines, tests, _seeds(data.get("seeds", 3)), allowed)

    def jobs(self) -> list[Job]:
        """Seed by seed, so that whatever is done can be paired. Fails if any data is missing."""
        return [self._job(name, seed) for seed in self.seeds for name in self.variants]

    def _job(self, variant: str, seed: int) -> Job:
        seeds = dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed)
        config: Json = {**self.variants[variant], **seeds}
        reader = config["dataset_reader"].get("type")
        data = [config["train_data_path"], config.get("validation_data_path")]
        training = _digest(config, *_contents(data, reader))
        whole = _digest(training, self.tests, *_contents(self.tests, reader))
        return Job(variant, seed, config, self.tests, training, whole)


def _named(data: Json, key: str) -> Json:
    if not (members := require(data, key, dict)):
        raise ValueError(f"{key!r} is empty")
    for name in members:
        if not _NAME.fullmatch(name):
            raise ValueError(f"a name in {key!r} may have letters, digits and _.+-: {quote(name)}")
    if len(set(map(str.casefold, members))) < len(members):
        raise ValueError(f"two names in {key!r} differ only in case")
    return members


def _seeds(value: Any) -> list[int]:
    seeds = list(range(1, value + 1)) if type(value) is int else value
    is_list = isinstance(seeds, list) and all(type(s) is int and 0 <= s < 2**32 for s in seeds)
    if not (is_list and 0 < len(seeds) == len(set(seeds))):
        raise ValueError(f"'seeds' is a count, or a list of different seeds; found {quote(value)}")
    return seeds


def _contents(path: Any, reader: str) -> Iterator[tuple[str, str]]:
    if isinstance(path, Mapping | list):
        for part in path.values() if isinstance(path, Mapping) else path:
            yield from _contents(part, reader)
    elif path is not None:
        files = find_files(path)
        chosen = FORMATS[reader].select(files) if reader in FORMATS else []
        for file in sorted({*files, *chosen}):
            yield file.name, _file_digest(file, file.stat().st_mtime_ns)


@cache
def _file_digest(path: Path, modified: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
