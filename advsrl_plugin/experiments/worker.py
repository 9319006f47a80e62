"""One run, in a process of its own: stock training, then the tests. The job comes on stdin."""

import json
import logging
import shutil
import sys
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import cast

import numpy as np
import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.plugins import import_plugins
from allennlp.common.util import import_module_and_submodules
from allennlp.data import Batch, Instance
from allennlp.models import load_archive
from allennlp.nn.util import move_to_device
from filelock import FileLock

from advsrl_plugin.annotation import Sentence
from advsrl_plugin.data.sampler import PropositionTokenSampler
from advsrl_plugin.data.sentence_field import sentence_of
from advsrl_plugin.data.sentence_reader import SentenceReader
from advsrl_plugin.errors import InputError
from advsrl_plugin.experiments.breakdowns import count
from advsrl_plugin.experiments.experiment import Job
from advsrl_plugin.experiments.store import Run, write_json
from advsrl_plugin.experiments.training_data import cluster_of, describe
from advsrl_plugin.formats.srl_jsonl import Json
from advsrl_plugin.models.adversarial_tagger import AdversarialTagger
from advsrl_plugin.scoring import SCORERS


def complete(job: Job, run: Run, packages: list[str]) -> None:
    # The worker of a killed comparison may still be at it. Then its result will do.
    with FileLock(run.folder / ".lock"):
        if not run.is_done(job.fingerprint):
            run.result_file.unlink(missing_ok=True)
            _train(job, run, packages)
            write_json(run.result_file, _test(job, run))


def _train(job: Job, run: Run, packages: list[str]) -> None:
    started, finished = run.folder / ".started", run.folder / ".finished"
    if _holds(finished, job) and (run.training / "model.tar.gz").exists():
        return
    finished.unlink(missing_ok=True)
    recover = _holds(started, job) and any(run.training.glob("training_state_*.th"))
    if not recover:
        shutil.rmtree(run.training, ignore_errors=True)
    started.write_text(job.training_fingerprint)
    params = Params(deepcopy(job.config))
    try:
        train_model(
            params, run.training, recover, include_package=packages, file_friendly_logging=True
        )
    except Exception:
        if recover:  # the checkpoint may be at fault, so the next try starts afresh
            started.unlink()
        raise
    finished.write_text(job.training_fingerprint)
    for checkpoint in run.training.glob("*.th"):
        checkpoint.unlink()


def _holds(marker: Path, job: Job) -> bool:
    return marker.exists() and marker.read_text() == job.training_fingerprint


def _test(job: Job, run: Run) -> Json:
    archive = load_archive(run.training / "model.tar.gz", 0 if torch.cuda.is_available() else -1)
    model, reader = cast(AdversarialTagger, archive.model.eval()), archive.validation_dataset_reader
    task = job.config["model"].get("task", "spans")
    cluster = cluster_of(cast(SentenceReader, reader), model.vocab)
    tests = {}
    for name, path in job.tests.items():
        accepts = SCORERS[task]().accepts
        instances = [i for i in reader.read(path) if accepts(sentence_of(i))]  # type: ignore[arg-type]
        gold = list(map(sentence_of, instances))
        if not any(sentence.predicates for sentence in gold):
            raise InputError(f"the test set {name!r} has no labelled predicates", str(path))
        predicted, features = _label(model, instances)
        run.write_sentences(name, "gold", gold)
        run.write_sentences(name, "predicted", predicted)
        run.write_features(name, features)
        tests[name] = {
            "metrics": model.get_metrics(reset=True),
            "counts": [count(task, [pair]) for pair in zip(gold, predicted, strict=True)],
            "clusters": cluster and [cluster(sentence) for sentence in gold],
        }
    training = map(sentence_of, archive.dataset_reader.read(job.config["train_data_path"]))
    epochs = (json.loads(file.read_text()) for file in run.training.glob("metrics_epoch_*.json"))
    return {
        "fingerprint": job.fingerprint,
        "config": job.config,
        "task": task,
        "metrics": json.loads((run.training / "metrics.json").read_text()),
        "epochs": sorted(epochs, key=lambda metrics: metrics["epoch"]),
        "training_data": describe(list(training), task, cluster, model.vocab),
        "tests": tests,
    }


@torch.no_grad()
def _label(
    model: AdversarialTagger, instances: Sequence[Instance]
) -> tuple[list[Sentence], np.ndarray]:
    """One pass gives the model's metrics, its predictions, and its encoder's mean states."""
    states: list[torch.Tensor] = []  # one for each proposition

    def note(encoder: object, inputs: tuple, output: torch.Tensor) -> None:
        mask = inputs[1].unsqueeze(2)
        states.extend(((output * mask).sum(dim=1) / mask.sum(dim=1)).cpu())

    hook = model.encoder.register_forward_hook(note)
    predicted, features = {}, {}
    for indices in PropositionTokenSampler(4000, shuffle=False).get_batch_indices(instances):
        batch = Batch([instances[n] for n in indices])
        batch.index_instances(model.vocab)
        output = model(**move_to_device(batch.as_tensor_dict(), model.roles.delta.device))
        for n, sentence in zip(indices, output["prediction"], strict=True):
            predicted[n] = sentence
            if own := [states.pop(0) for _ in sentence.predicates]:
                features[n] = torch.stack(own).mean(dim=0).numpy()
    hook.remove()
    return [predicted[n] for n in sorted(predicted)], np.stack(
        [features[n] for n in sorted(features)]
    )


def main() -> None:
    logging.basicConfig(level=logging.INFO)
    folder, *packages = sys.argv[1:]
    job = Job(**json.load(sys.stdin))
    import_plugins()
    for package in packages:
        import_module_and_submodules(package)
    complete(job, Run(Path(folder), job.variant, job.seed), packages)


if __name__ == "__main__":
    main()
