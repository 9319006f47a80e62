"""Timing, and our own side of each comparison."""

import argparse
import json
import logging
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.util import prepare_environment
from allennlp.training import GradientDescentTrainer

from advsrl_plugin import FORMATS, ConstrainedSrlPredictor, Sentence
from advsrl_plugin.modules.precision import has_fast_bfloat16

CONFIGS = Path(__file__).parent.parent / "training_configs"


def arguments(description: str, format: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", help=f"a corpus in the {format} format")
    parser.add_argument("--propositions", type=int, default=1200, help="to time a model on")
    parser.add_argument("--rounds", type=int, default=3)
    return parser


def sample(path: str, format: str, propositions: int) -> list[Sentence]:
    """Random sentences that have about this many predicates between them."""
    sentences = [sentence for sentence in FORMATS[format].read(path) if sentence.predicates]
    random.Random(0).shuffle(sentences)
    chosen = []
    while sentences and propositions > 0:
        chosen.append(sentences.pop())
        propositions -= len(chosen[-1].predicates or ())
    return chosen


def prepare(
    folder: Path, name: str, sentences: list[Sentence], extra: str = "{}", **arguments: Any
) -> TrainModel:
    """What `allennlp train` would run for the config `name` on `sentences`, plus `extra`."""
    folder = Path(tempfile.mkdtemp(dir=folder))
    data = folder / "sample.jsonl"
    data.write_text("".join(map(FORMATS["srl_jsonl"].write, sentences)), encoding="utf-8")
    return prepare_on_file(folder, name, data, extra, **arguments)


def prepare_on_file(
    folder: Path, name: str, data: Path, extra: str, **arguments: Any
) -> TrainModel:
    logging.disable(logging.WARNING)
    arguments = {"train": str(data), "dev": None, "format": "srl_jsonl", **arguments}
    call = ", ".join(f"{key}={json.dumps(value)}" for key, value in arguments.items())
    as_on_a_corpus = """{
        data_loader+: {batch_sampler+: {min_batches: 1}},
        trainer+: {
            checkpointer: null, enable_default_callbacks: false, learning_rate_scheduler: null,
        },
    }"""
    config = folder / "config.jsonnet"
    config.write_text(f'(import "{CONFIGS / name}.jsonnet")({call}) + {as_on_a_corpus} + {extra}')
    params = Params.from_file(config)
    prepare_environment(params)
    return TrainModel.from_params(params, serialization_dir=str(folder), local_rank=0)


def precisions(name: str) -> dict[str, str]:
    """What sets a config's highway RNNs to each precision that is fast on this CPU."""
    fast = ["float32", "bfloat16"] if has_fast_bfloat16(torch.device("cpu")) else ["float32"]
    extra = "{model+: {encoder+: SETTING, detector+: {encoder+: SETTING}}}"
    return {f"{name}, {p}": extra.replace("SETTING", f'{{precision: "{p}"}}') for p in fast}


def epoch(trainer: GradientDescentTrainer) -> Callable[[], object]:
    """One epoch of the stock trainer, with neither validation nor a checkpoint."""
    for callback in trainer._callbacks:
        callback.on_start(trainer)
    return lambda: trainer._train_epoch(0)


def warm_up(trainer: GradientDescentTrainer, steps: int = 150) -> None:
    """Trains past the flat scores of a new model, on which A* works hardest."""
    for _ in range(-(-steps // len(trainer.data_loader))):
        epoch(trainer)()


def predict(predictor: ConstrainedSrlPredictor, sentences: list[Sentence]) -> None:
    predictor._model.eval()
    predictor.predict_batch_json(
        [
            {"words": list(s.words), "predicates": [p.position for p in s.predicates or ()]}
            for s in sentences
        ]
    )


def race(jobs: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each job's median seconds. The jobs take turns, so that noise falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def describe(sentences: list[Sentence]) -> int:
    """Prints what is timed and on what, and returns the number of propositions."""
    lengths = [len(s.words) for s in sentences for _ in s.predicates or ()]
    fast = "fast" if has_fast_bfloat16(torch.device("cpu")) else "no fast"
    print(f"\n{len(lengths)} propositions of {statistics.mean(lengths):.1f} tokens,", end=" ")
    print(f"{torch.get_num_threads()} threads, {fast} bfloat16")
    return len(lengths)


def report(task: str, seconds: dict[str, float], propositions: int) -> None:
    """Prints each job's speed, and its ratio to that of the first."""
    peer = next(iter(seconds.values()))
    for name, spent in seconds.items():
        print(f"{task:8} {name:28} {propositions / spent:7.0f} a second {peer / spent:6.2f}x")
