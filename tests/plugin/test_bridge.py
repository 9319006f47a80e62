"""Each name that the bridge gives back, through the stock part that needs it."""

import json
import pickle
import shutil
import subprocess
import sys

import huggingface_hub
import pytest
import torch
from allennlp.commands.train import train_model
from allennlp.common import Params, cached_transformers
from allennlp.common.push_to_hf import push_to_hf
from allennlp.common.util import import_module_and_submodules
from allennlp.data import DatasetReader
from allennlp.data.tokenizers import PretrainedTransformerTokenizer
from allennlp.models import load_archive
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.optimizers import Optimizer
from transformers import AutoModel, AutoTokenizer

from advsrl.formats.conversion import convert
from advsrl_plugin import FORMATS
from tests.helpers import FIXTURES, ROOT, TRAIN, read
from tests.plugin.helpers import epoch_metrics, tiny_transformer


def python(code, folder):
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def test_it_imports_nothing_and_waits_for_allennlp(tmp_path):
    code = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
del sys.modules["advsrl_bridge"]  # Python's start imported it
before = set(sys.modules)
import advsrl_bridge
assert set(sys.modules) - before == {{"advsrl_bridge"}}
import huggingface_hub
print(hasattr(huggingface_hub, "HfFolder"))
"""
    assert python(code, tmp_path) == "False\n"


def test_allennlp_models_loads_as_a_plugin_without_the_network(tmp_path):
    code = """
import sys
calls = []
sys.addaudithook(lambda event, arguments: event == "socket.getaddrinfo" and calls.append(arguments))
from allennlp.common.plugins import import_plugins
from allennlp.models import Model
import_plugins()
print({"srl", "srl_bert", "vqa_vilbert"} <= set(Model.list_available()), calls)
"""
    assert python(code, tmp_path) == "True []\n"


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_the_stock_tokenizer_gives_the_pieces_of_transformers(tmp_path, kind):
    name, text = str(tiny_transformer(tmp_path, kind)), "The brewer bought mills."
    theirs, tokenizer = AutoTokenizer.from_pretrained(name), PretrainedTransformerTokenizer(name)
    assert [token.text_id for token in tokenizer.tokenize(text)] == theirs.encode(text)
    bare = theirs.encode(text, add_special_tokens=False)
    assert tokenizer.tokenizer.build_inputs_with_special_tokens(bare) == theirs.encode(text)
    assert tokenizer.tokenizer.batch_encode_plus([text])["input_ids"] == [theirs.encode(text)]


def test_weights_that_were_saved_in_half_precision_load_in_float32(tmp_path, bert):
    AutoModel.from_pretrained(bert).half().save_pretrained(tmp_path)
    assert AutoModel.from_pretrained(tmp_path).dtype == torch.float16
    assert cached_transformers.get(str(tmp_path), make_copy=False).dtype == torch.float32


def optimizer(weight, **options):
    return Optimizer.from_params(model_parameters=[("w", weight)], params=Params(options))


def test_huggingface_adamw_follows_that_of_torch():
    weights = [torch.nn.Parameter(torch.linspace(-1, 2, 5)) for _ in range(2)]
    for weight, name in zip(weights, ("huggingface_adamw", "adamw"), strict=True):
        stepper = optimizer(weight, type=name, lr=0.01, weight_decay=0.1)
        for _ in range(20):
            stepper.zero_grad()
            (weight - 3).square().sum().backward()
            stepper.step()
    torch.testing.assert_close(*weights, atol=1e-3, rtol=0)


def test_huggingface_adamw_can_leave_out_the_bias_correction():
    weight = torch.nn.Parameter(torch.zeros(1))
    weight.grad = torch.ones(1)
    optimizer(weight, type="huggingface_adamw", lr=1.0, correct_bias=False).step()
    assert weight.item() == pytest.approx(-0.1 / 0.001**0.5)


def test_reduce_on_plateau_lowers_the_rate():
    stepper = optimizer(torch.nn.Parameter(torch.zeros(1)), type="sgd", lr=1.0)
    options = Params({"type": "reduce_on_plateau", "patience": 0, "verbose": True})
    scheduler = LearningRateScheduler.from_params(optimizer=stepper, params=options)
    scheduler.step(1.0)
    scheduler.step(2.0)
    assert stepper.param_groups[0]["lr"] == pytest.approx(0.1)


def test_push_to_hf_uploads_the_model(tmp_path, run, monkeypatch):
    sent = {}

    def create_repo(self, repo_id, **options):
        return f"https://huggingface.co/{repo_id}"

    def upload_folder(self, repo_id, folder_path, commit_message):
        sent[repo_id] = {file.name for file in folder_path.iterdir()}

    monkeypatch.setattr(huggingface_hub.HfApi, "create_repo", create_repo)
    monkeypatch.setattr(huggingface_hub.HfApi, "upload_folder", upload_folder)
    copy = shutil.copytree(run, tmp_path / "run")
    push_to_hf("srl", serialization_dir=copy, organization="lab", local_repo_path=tmp_path)
    assert {"config.json", "weights.th", "vocabulary"} <= sent["lab/srl"]


def learns(folder, reader, data, model):
    config = {
        "dataset_reader": reader,
        "train_data_path": str(data),
        "model": model,
        "data_loader": {"batch_size": 16},
        "trainer": {"num_epochs": 2, "optimizer": {"type": "huggingface_adamw", "lr": 0.01}},
    }
    train_model(Params(json.loads(json.dumps(config))), folder / "run")
    first, last = epoch_metrics(folder / "run", "training_loss")
    return last < first and load_archive(folder / "run/model.tar.gz")


@pytest.mark.parametrize("max_length", [None, 8])
def test_the_mismatched_indexer_and_embedder_train(tmp_path, bert, max_length):
    part = {"type": "pretrained_transformer_mismatched", "model_name": str(bert)}
    parts = {"tokens": part | {"max_length": max_length}}
    model = {
        "type": "simple_tagger",
        "text_field_embedder": {"token_embedders": parts},
        "encoder": {"type": "pass_through", "input_dim": 16},
    }
    reader = {"type": "conll2003", "token_indexers": parts}
    assert learns(tmp_path, reader, FIXTURES / "conll2003/train.txt", model)


def test_srl_bert_trains(tmp_path, bert):
    import_module_and_submodules("allennlp_models.structured_prediction")
    (data := tmp_path / "ontonotes").mkdir()
    short = [sentence for sentence in read(TRAIN) if len(sentence.words) < 10]
    convert(short, FORMATS["conll2012"], data / "train.gold_conll")
    reader = {"type": "srl", "bert_model_name": str(bert)}
    assert learns(tmp_path, reader, data, {"type": "srl_bert", "bert_model": str(bert)})


def test_the_srl_readers_tokenizer_keeps_its_vocabulary_and_can_be_pickled(bert):
    import_module_and_submodules("allennlp_models.structured_prediction")
    reader = DatasetReader.by_name("srl")(bert_model_name=str(bert))
    tokenizer, stock = (
        pickle.loads(pickle.dumps(reader.bert_tokenizer)),
        AutoTokenizer.from_pretrained(bert),
    )
    assert tokenizer.vocab is tokenizer.vocab
    assert tokenizer.vocab == stock.get_vocab()
    assert tokenizer.wordpiece_tokenizer.tokenize("brewers") == stock.tokenize("brewers")
