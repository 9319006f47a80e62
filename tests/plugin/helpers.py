"""Configs and tiny models that several test modules use."""

import json
from dataclasses import replace

import torch
from allennlp.commands.train import TrainModel, train_model
from allennlp.common import Params
from allennlp.common.util import prepare_environment
from allennlp.models import load_archive
from allennlp.predictors import Predictor
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer
from transformers import AutoConfig, AutoModel, BertTokenizer, RobertaTokenizer

from advsrl.formats.brackets import format_brackets
from advsrl_plugin import FORMATS, Argument
from tests.helpers import DEV, ROOT, TRAIN, read


def with_trees(folder):
    """The fixtures in a file, where the first predicate's arguments are the phrases of a tree."""

    def parsed(sentence):
        length = len(sentence.words)
        phrases = sentence.predicates[0].parts() if sentence.predicates else []
        parse = format_brackets([Argument("S", 0, length), *phrases], length)
        return replace(sentence, features={"parse": tuple(parse), "pos": ("NN",) * length})

    path = folder / "parsed.txt"
    path.write_text("".join(FORMATS["conll2005"].write(parsed(s)) for s in read(TRAIN)), "utf-8")
    return path


def config_file(folder, name, extra="{}", **arguments):
    """A user's one-line config: `name` called with `arguments`, plus the jsonnet in `extra`."""
    call = ", ".join(f"{key}={json.dumps(value, default=str)}" for key, value in arguments.items())
    path = folder / "config.jsonnet"
    path.write_text(f'(import "{ROOT}/training_configs/{name}.jsonnet")({call}) + {extra}')
    return path


def tiny_config(folder, vectors, name="he2017_adv", extra="{}", **arguments):
    """A config that trains on the fixtures in a moment. `vectors` may be a transformer."""
    small = {"epochs": 1, "layers": 2, "hidden": 16, **arguments}
    if (
        "train" in arguments
        and "format" not in arguments
        and name.startswith(("he", "transformer"))
    ):
        small.setdefault("dev", DEV)
    few_batches = "{data_loader+: {batch_sampler+: {min_batches: 6}}}"
    small["model_name" if name.startswith("transformer") else "vectors"] = vectors
    return Params.from_file(config_file(folder, name, f"{few_batches} + {extra}", **small))


def prepare(folder, vectors, name, extra="{}", **arguments):
    """The model and trainer of `tiny_config`, not yet run."""
    config = tiny_config(folder, vectors, name, extra, **arguments)
    prepare_environment(config)  # it sets the seeds, as `train_model` does
    return TrainModel.from_params(config, serialization_dir=str(folder / "run"), local_rank=0)


def tiny_transformer(folder, kind):
    """Saves a random model of 32 positions, with word pieces learnt from the fixtures."""
    text = [" ".join(sentence.words) for sentence in read(TRAIN)]
    if kind == "roberta":
        pieces, wrapper = ByteLevelBPETokenizer(), RobertaTokenizer
        special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
        pieces.train_from_iterator(text, 600, special_tokens=special, show_progress=False)
    else:
        pieces, wrapper = BertWordPieceTokenizer(), BertTokenizer
        pieces.train_from_iterator(text, 600, show_progress=False)
    tokenizer = wrapper(*pieces.save_model(str(folder)))
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2}
    config = AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), max_position_embeddings=34, initializer_range=0.2, **sizes
    )
    config.pad_token_id = tokenizer.pad_token_id
    config.intermediate_size = config.hidden_dim = 32
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder


def train(folder, vectors, name="he2017_adv", extra="{}", **arguments):
    """Trains `tiny_config` into `folder/run`, and returns the archive's predictor."""
    train_model(tiny_config(folder, vectors, name, extra, **arguments), folder / "run")
    return Predictor.from_archive(load_archive(folder / "run/model.tar.gz"))


def epoch_metrics(run, key):
    return [json.loads(f.read_text())[key] for f in sorted(run.glob("metrics_epoch_*.json"))]
