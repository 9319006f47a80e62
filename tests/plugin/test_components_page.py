"""Runs the examples of docs/components.md, with small local vectors in place of the hub's."""

import re
import runpy
import shutil
from collections import defaultdict

import pytest
import torch
from allennlp.commands.train import TrainModel, train_model
from allennlp.common import Params, Registrable
from allennlp.common.util import import_module_and_submodules
from allennlp.models import load_archive
from allennlp.training.metrics import SpanBasedF1Measure

from advsrl.formats.conversion import convert
from advsrl_plugin import FORMATS
from tests.helpers import FIXTURES, ROOT, TRAIN, read
from tests.plugin.helpers import epoch_metrics

PAGE = (ROOT / "docs/components.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```\w+\n(?:#|//) (\S+)\n(.*?)```", PAGE, re.DOTALL))


@pytest.fixture(autouse=True)
def _in_a_users_folder(tmp_path, monkeypatch, bert):
    for name in ("training_configs", "fixtures"):
        (tmp_path / name).symlink_to(ROOT / name)
    for name, text in EXAMPLES.items():
        local = text.replace("sentence-transformers/all-MiniLM-L6-v2", str(bert))
        (tmp_path / name).write_text(local.replace("epochs=2", f"epochs=2, vectors='{bert}'"))
    monkeypatch.chdir(tmp_path)


def train(tmp_path, name):
    config = Params.from_file(f"{name}.jsonnet")
    if sampler := config["data_loader"].get("batch_sampler", None):
        sampler["min_batches"] = 8
    model = train_model(config, "run")
    losses = epoch_metrics(tmp_path / "run", "training_loss")
    assert losses[-1] < losses[0]
    return model


def test_every_example_has_a_name():
    assert len(EXAMPLES) == PAGE.count("```") / 2 == 9


def test_adversarial_ner(tmp_path):
    train(tmp_path, "ner")
    assert max(epoch_metrics(tmp_path / "run", "validation_f1")) > 0.8
    assert epoch_metrics(tmp_path / "run", "training_lambda")[-1] > 0.99
    archive = load_archive("run/model.tar.gz")
    instance = next(archive.dataset_reader.read(FIXTURES / "conll2003/train.txt"))
    archive.dataset_reader.apply_token_indexers(instance)
    gold = instance.fields.pop("tags").labels
    assert archive.model.eval().forward_on_instance(instance)["tags"] == gold


def test_its_f1_is_that_of_the_stock_metric(tmp_path):
    config = Params.from_file("ner.jsonnet", {"trainer.num_epochs": 3})
    job = TrainModel.from_params(config, serialization_dir="run", local_rank=0)
    job.run()
    stock = SpanBasedF1Measure(job.model.vocab, "labels", label_encoding="BIO")
    [batch] = job.trainer._validation_data_loader
    ids = job.model.vocab.get_token_to_index_vocabulary("labels")
    for found, gold in zip(job.model.eval()(**batch)["tags"], batch["tags"], strict=True):
        stock(torch.eye(len(ids))[None, [ids[tag] for tag in found]], gold[None, : len(found)])
    expected = stock.get_metric()["f1-measure-overall"]
    assert 0 < job.model.get_metrics()["f1"] == pytest.approx(expected)


def test_the_adversary_in_another_model(tmp_path):
    runpy.run_path("my_tagger.py")
    train(tmp_path, "my_tagger")
    assert epoch_metrics(tmp_path / "run", "training_lambda")[-1] == pytest.approx(0.1, abs=1e-3)


def test_a_domain_head(tmp_path):
    head = runpy.run_path("my_head.py")["FirstWordHead"]
    assert isinstance(train(tmp_path, "my_head").adversary.head, head)


@pytest.mark.parametrize("kind", ["lstm", "gru", "pytorch_transformer", "pass_through"])
def test_stock_encoders(tmp_path, kind):
    config = tmp_path / "stock_encoder.jsonnet"
    config.write_text(config.read_text().replace("['lstm']", f"['{kind}']"))
    encoder = train(tmp_path, "stock_encoder").encoder
    assert kind.replace("_", "") in type(encoder).__name__.lower()


def test_the_highway_encoder_in_their_model(tmp_path):
    import_module_and_submodules("allennlp_models.structured_prediction")
    (tmp_path / "ontonotes").mkdir()
    convert(read(TRAIN), FORMATS["conll2012"], tmp_path / "ontonotes/train.gold_conll")
    assert type(train(tmp_path, "their_srl").encoder).__name__ == "HighwayRnn"


def test_the_decoder():
    assert runpy.run_path("decode.py")["path"] == [1, 0, 3]


def test_their_predictors_clients(tmp_path, run, capsys):
    (tmp_path / "runs/demo").mkdir(parents=True)
    shutil.copy(run / "model.tar.gz", "runs/demo")
    runpy.run_path("their_client.py")
    assert (
        capsys.readouterr().out.count("sold [ARG0: The bank] [V: sold] [ARG1: the shares] .") == 3
    )


def test_our_registered_names_are_listed_and_all_theirs_still_register():
    """AllenNLP refuses a name that is taken, so importing all of theirs is the check."""
    import_module_and_submodules("allennlp_models")
    ours = defaultdict(set)
    for base, names in Registrable._registry.items():
        for name, (cls, _) in names.items():
            if cls.__module__.startswith("advsrl_plugin") and base.__name__ in PAGE:
                ours[base.__name__].add(name)
    assert ours.pop("DatasetReader") < FORMATS.keys()
    assert [name for names in ours.values() for name in names if f"`{name}`" not in PAGE] == []
