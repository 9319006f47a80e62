"""Scoring a trained run on its test sets."""

import json
from collections.abc import Sequence
from typing import cast

import numpy as np
import torch
from allennlp.data import Instance
from allennlp.models import load_archive

from advsrl.annotation import Sentence
from advsrl.formats.json_checks import Json
from advsrl.scoring import SCORERS
from advsrl_plugin import devices
from advsrl_plugin.comparison.breakdowns import count
from advsrl_plugin.comparison.experiment import Job
from advsrl_plugin.comparison.sources import training_sentences
from advsrl_plugin.comparison.store import Run
from advsrl_plugin.comparison.training_data import cluster_of, describe
from advsrl_plugin.data.sampler import PropositionTokenSampler
from advsrl_plugin.data.sentence_field import as_batch, sentence_of
from advsrl_plugin.data.sentence_reader import SentenceReader
from advsrl_plugin.models.adversarial_tagger import AdversarialTagger


def evaluate(job: Job, run: Run) -> Json:
    """Writes the sentences and features, and returns the run's result."""
    if (device := job.config["trainer"].get("cuda_device")) is None:
        device = devices.working_device()
    archive = load_archive(run.training / "model.tar.gz", device)
    model, reader = cast(AdversarialTagger, archive.model.eval()), archive.validation_dataset_reader
    reader.max_instances = None  # it is meant for the training data
    task = model.task
    cluster = cluster_of(cast(SentenceReader, reader), model.vocab)
    tests = {}
    for name, path in job.tests.items():
        accepts = SCORERS[task]().accepts
        instances = [i for i in reader.read(path) if accepts(sentence_of(i))]  # type: ignore[arg-type]
        gold = list(map(sentence_of, instances))
        predicted, features = _label(model, instances)
        run.write_sentences(name, "gold", gold)
        run.write_sentences(name, "predicted", predicted)
        run.write_features(name, features)
        tests[name] = {
            "metrics": model.get_metrics(reset=True),
            "counts": [count(task, [pair]) for pair in zip(gold, predicted, strict=True)],
            "clusters": cluster and [cluster(sentence) for sentence in gold],
        }
    epochs = (json.loads(file.read_text()) for file in run.training.glob("metrics_epoch_*.json"))
    return {
        "fingerprint": job.fingerprint,
        "config": job.config,
        "device": devices.describe(device),
        "task": task,
        "metrics": json.loads((run.training / "metrics.json").read_text()),
        "epochs": sorted(epochs, key=lambda metrics: metrics["epoch"]),
        "training_data": describe(training_sentences(job.config), task, cluster, model.vocab),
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
        states.extend(((output.float() * mask).sum(dim=1) / mask.sum(dim=1)).cpu())

    hook = model.encoder.register_forward_hook(note)
    predicted, features = {}, {}
    for indices in PropositionTokenSampler(4000, shuffle=False).get_batch_indices(instances):
        batch = as_batch([instances[n] for n in indices], model.vocab, model.roles.delta.device)
        output = model(**batch)
        for n, sentence in zip(indices, output["prediction"], strict=True):
            predicted[n] = sentence
            if propositions := [states.pop(0) for _ in sentence.predicates]:
                features[n] = torch.stack(propositions).mean(dim=0).numpy()
    hook.remove()
    in_order = [features[n] for n in sorted(features)]
    return [predicted[n] for n in sorted(predicted)], np.stack(in_order)
