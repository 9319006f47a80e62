"""From an archive to a model folder."""

import json
from copy import deepcopy
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch
from allennlp.models.archival import Archive
from torch import nn

from advsrl.errors import InputError
from advsrl.folders.folder import TOKENIZER, TRAINING, WEIGHTS, write_folder
from advsrl.folders.weights import DOWN, INT8, SCALE, UP, base_model_file, quantise
from advsrl.formats.json_checks import Json
from advsrl.lexicon import Lexicon
from advsrl_plugin.archived_configs import without_adaptation, without_data
from advsrl_plugin.data.pretrained import Pretrained
from advsrl_plugin.export.graphs import trace
from advsrl_plugin.models.adversarial_tagger import AdversarialTagger
from advsrl_plugin.modules.domain_role_tagger import DomainRoleTagger
from advsrl_plugin.modules.residual_lstm import ResidualLstm
from advsrl_plugin.modules.transformer import TransformerWordEmbedder
from advsrl_plugin.modules.transformer.adapters import take_out_adapters

type Arrays = dict[str, np.ndarray]


def fold(archive: Archive, path: Path, int8: bool, adapters_only: bool, about: Json) -> None:
    """Writes the folder `path`, and uses up the archive's model. `about` joins the manifest."""
    model, embedder = _exportable(archive)
    model.adversary = model.scaffold = None  # they serve training alone
    for module in model.modules():
        if isinstance(module, ResidualLstm):
            module.precision = "float32"
    tables, decoding, pretrained = model.interpreter.tables, model.decoding(), embedder.pretrained
    if tables.task != "frames":  # the roles of each sense serve the coherence filter alone
        relations = {key: facts for key, facts in tables.lexicon.relations.items() if key != "role"}
        tables = replace(tables, lexicon=Lexicon(relations))

    prefix = next(
        f"{name}.transformer." for name, part in model.named_modules() if part is embedder
    )
    adapters = take_out_adapters(embedder.transformer)
    base_model: Json = {"name": pretrained.name, "revision": pretrained.revision}
    if adapters_only:
        if not adapters:
            raise InputError("the model has no adapters, so its transformer must be in the folder")
        borrowed = _borrowed(embedder.transformer, pretrained)
        base_model["weights"] = {prefix + name: theirs for name, theirs in borrowed.items()}
    weights = _weights(model, embedder, prefix, adapters, int8, base_model.get("weights", {}))

    graphs = trace(model, embedder, int8)
    manifest = {
        "release": version("advsrl_plugin"),
        **about,
        "task": model.task,
        "language": archive.dataset_reader.language,  # type: ignore[attr-defined]
        "precision": "int8" if int8 else "float32",
        "base_model": base_model,
        "pieces": {key: value for key, value in pretrained.tokenizer.items() if key != "tokenizer"},
        "graphs": {name: graph.weights for name, graph in graphs.items()},
    }
    training = {"config": _config(archive, adapters_only), "transformer": pretrained.settings}
    files = {
        TOKENIZER: pretrained.tokenizer["tokenizer"].encode(),
        TRAINING: json.dumps(training).encode(),
        WEIGHTS: safetensors.numpy.save(weights),
        **{f"{name}.onnx": graph.onnx for name, graph in graphs.items()},
    }
    write_folder(path, manifest, tables, decoding, files)


def _exportable(archive: Archive) -> tuple[AdversarialTagger, TransformerWordEmbedder]:
    model = archive.model
    if not isinstance(model, AdversarialTagger):
        raise InputError("only an adversarial_tagger can be exported")
    inputs = [part for part in model.embedder.children() if part.get_output_dim()]  # type: ignore[operator]
    encoders = [model.encoder, model.sentence_encoder, model.detector and model.detector.encoder]
    others = [type(e).__name__ for e in encoders if e and not isinstance(e, ResidualLstm)]
    if len(inputs) != 1 or not isinstance(embedder := inputs[0], TransformerWordEmbedder):
        cause = "it reads word vectors or features, where a model folder reads word pieces alone"
    elif others:
        cause = f"its encoder is a {others[0]}, and only residual_lstm has an ONNX form"
    elif isinstance(model.roles, DomainRoleTagger):
        cause = "it has an output layer for each domain"
    else:
        return model, embedder
    raise InputError(
        f"this model cannot be exported: {cause}. `advsrl label --model` takes the archive as it "
        "is, and any model that the transformer config trains today can be exported."
    )


def _weights(
    model: nn.Module,
    embedder: TransformerWordEmbedder,
    prefix: str,
    adapters: dict[str, tuple[np.ndarray, np.ndarray]],
    int8: bool,
    borrowed: dict[str, str],
) -> Arrays:
    """With `int8`, every matrix is stored as integers, also those that run in float32."""
    weights = {n: t.numpy() for n, t in model.state_dict().items() if n not in borrowed}
    for layer, (down, up) in adapters.items():
        name = f"{prefix}{layer}.weight"
        weights |= (
            {name + DOWN: down, name + UP: up} if borrowed else {name: weights[name] + up @ down}
        )
    linears = embedder.transformer.named_modules()
    products = {f"{prefix}{name}.weight" for name, part in linears if isinstance(part, nn.Linear)}
    for name in [name for name, weight in weights.items() if int8 and weight.ndim == 2]:
        integers, scale = quantise(weights.pop(name), bits=7 if name in products else 8)
        weights |= {name + INT8: integers, name + SCALE: scale}
    return weights


def _borrowed(transformer: nn.Module, pretrained: Pretrained) -> dict[str, str]:
    """The base model's name for each weight that it has unchanged."""
    assert pretrained.name is not None
    borrowed = {}
    with safetensors.safe_open(base_model_file(pretrained.name, pretrained.revision), "pt") as file:
        listed = file.keys()
        for name, weight in transformer.state_dict().items():
            for theirs in (key for key in listed if key.endswith(name)):
                base = file.get_tensor(theirs)
                # NumPy, which reads the file later, has no bfloat16.
                if base.dtype != torch.bfloat16 and torch.equal(base.float(), weight):
                    borrowed[name] = theirs
    if not borrowed:
        raise InputError(
            f"{pretrained.name} does not have this model's weights in float32 or float16"
        )
    return borrowed


def _config(archive: Archive, keeps_adapters: bool) -> Json:
    """The config for training the model further, without the paths of its data."""
    config = without_data(without_adaptation(deepcopy(archive.config.as_dict(quiet=True))))
    config["vocabulary"] = {"type": "fitted"}
    config["model"] |= {"scaffold": None, "pretrained_file": None}
    reader, embedders = config["dataset_reader"], config["model"]["embedder"]["token_embedders"]
    for name, embedder in list(embedders.items()):
        if embedder.get("type") != "transformer_words":
            del embedders[name], reader["token_indexers"][name]
        elif not keeps_adapters:
            embedder["adapters"] = None
    return config
