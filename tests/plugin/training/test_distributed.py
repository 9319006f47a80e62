import json
import socket

import pytest
import torch
from allennlp.commands.train import train_model
from allennlp.data import DataLoader
from allennlp.models import load_archive
from allennlp.training.util import evaluate, make_vocab_from_params

from tests.helpers import FIXTURES, ROOT, read
from tests.plugin.helpers import tiny_config, with_trees
from tests.plugin.training.witness import train_each

CONFIGS = sorted(file.stem for file in (ROOT / "training_configs").glob("*.jsonnet"))
# Small validation batches, of which the two workers would have different numbers.
WITNESSED = """{
    validation_data_loader+: {batch_sampler+: {max_tokens: 40}},
    trainer+: {callbacks+: ["witness"]},
}"""


def check_workers(folder, config):
    """Together they saw each sentence once an epoch, and they ended with the same weights."""
    first, second = (torch.load(folder / f"witness_{rank}.pt") for rank in range(2))
    torch.testing.assert_close(first["weights"], second["weights"], rtol=0, atol=0)
    assert all(first["group_sizes"][:-1])  # the last has what no pattern matched
    layout = config["dataset_reader"]["type"]
    assert len(first["seen"]) == 2 * config["trainer"]["num_epochs"]
    for (epoch, training), seen in first["seen"].items():
        sentences = read(FIXTURES / layout / ("train" if training else "dev"), layout)
        expected = [
            " ".join(s.words) for s in sentences if s.predicates is not None or not training
        ]
        assert sorted(seen + second["seen"][epoch, training]) == sorted(expected)


def test_stock_distributed_training_with_loader_workers(tmp_path, vectors, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    extra = f"""{WITNESSED} + {{
        distributed: {{cuda_devices: [-1, -1], primary_port: {port}}},
        data_loader+: {{num_workers: 2}},
        model+: {{encoder+: {{precision: "float32"}}}},
        trainer+: {{optimizer+: {{lr: 0.02}}, learning_rate_scheduler: null}},
    }}"""
    config = tiny_config(tmp_path, vectors, extra=extra, epochs=4)
    train_model(
        config.duplicate(), tmp_path / "run", include_package=["tests.plugin.training.witness"]
    )
    check_workers(tmp_path / "run", config)

    archive = load_archive(tmp_path / "run/model.tar.gz")
    loader = DataLoader.from_params(
        config["validation_data_loader"],
        reader=archive.dataset_reader,
        data_path=config["validation_data_path"],
    )
    loader.index_with(archive.model.vocab)
    alone = evaluate(archive.model, loader)
    together = json.loads((tmp_path / "run/metrics.json").read_text())
    assert alone["fmax"] > 0
    for name in ("fmax", "sense_accuracy", "domain_accuracy", "lambda"):
        assert together[f"best_validation_{name}"] == pytest.approx(alone[name])


def test_every_config_trains_on_two_workers(tmp_path, vectors, bert):
    configs = {}
    for name in CONFIGS:
        (folder := tmp_path / name).mkdir()
        source = bert if name.startswith("transformer") else vectors
        extra = WITNESSED + "+ {trainer+: {distributed: true, world_size: 2, cuda_device: -1}}"
        data = {"train": with_trees(folder), "unlabelled": FIXTURES / "text"}
        own = data if name == "transformer_adv" else {}
        config = configs[folder] = tiny_config(folder, source, name, extra, epochs=2, **own)
        make_vocab_from_params(config.duplicate(), folder)
        config["vocabulary"] = {"type": "from_files", "directory": str(folder / "vocabulary")}
    torch.multiprocessing.spawn(train_each, (configs, tmp_path / "meeting"), nprocs=2)
    for folder, config in configs.items():
        check_workers(folder, config)
