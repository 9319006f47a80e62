import shutil
import sys

import numpy as np
import pytest
from allennlp.commands import main
from allennlp.commands.train import train_model
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from tests.helpers import DEV, TRAIN, read
from tests.plugin.helpers import tiny_config, tiny_transformer


@pytest.fixture(scope="session")
def vectors(tmp_path_factory):
    """A GloVe file with a random vector for each word of the fixtures."""
    words = sorted({word.lower() for sentence in read([TRAIN, DEV]) for word in sentence.words})
    matrix = np.random.default_rng(0).normal(size=(len(words), 32))
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    rows = (" ".join([w, *(f"{x:.3f}" for x in row)]) for w, row in zip(words, matrix, strict=True))
    path.write_text("\n".join(rows), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    return tiny_transformer(tmp_path_factory.mktemp("bert"), "bert")


@pytest.fixture(scope="session")
def run(tmp_path_factory, vectors):
    """A small `he2017_adv` that has learnt the fixtures. Its vectors and data no longer exist."""
    folder = tmp_path_factory.mktemp("trained")
    inputs = folder / "inputs"
    shutil.copytree(TRAIN, inputs / "train")
    shutil.copy(vectors, inputs)
    config = tiny_config(
        folder,
        inputs / vectors.name,
        train=inputs / "train",
        epochs=12,
        hidden=64,
        extra="""{
            data_loader+: {batch_sampler+: {min_batches: 30}},
            trainer+: {optimizer+: {lr: 0.006}},
        }""",
    )
    train_model(config, folder / "run")
    shutil.rmtree(inputs)
    return folder / "run"


@pytest.fixture(scope="session")
def archive(run):
    return load_archive(run / "model.tar.gz")


@pytest.fixture(scope="session")
def predictor(archive):
    return Predictor.from_archive(archive)


@pytest.fixture
def allennlp(monkeypatch, capsys):
    """Runs the `allennlp` command in this process, and returns what it prints."""

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["allennlp", *map(str, arguments)])
        main()
        return capsys.readouterr().out

    return run
