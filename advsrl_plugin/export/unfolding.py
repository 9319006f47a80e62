"""From a model folder to what an archive holds."""

import json
from pathlib import Path

import torch
from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.common.params import remove_keys_from_params
from allennlp.data import Vocabulary
from allennlp.models import Model

from advsrl.folders.folder import TOKENIZER, TRAINING, ModelFolder
from advsrl.folders.weights import Weights
from advsrl_plugin.data import attachments, namespaces
from advsrl_plugin.data.pretrained import Pretrained
from advsrl_plugin.modules.transformer.adapters import weight_from


def unfold(folder: ModelFolder, path: Path) -> None:
    """Writes the config, the vocabulary and `best.th` into the folder `path`."""
    training, base_model = json.loads(folder.read(TRAINING)), folder.manifest["base_model"]
    vocab = Vocabulary(non_padded_namespaces=attachments.NON_PADDED_NAMESPACES)
    namespaces.add_tables(folder.tables(), vocab)
    pieces = folder.manifest["pieces"] | {"tokenizer": folder.read(TOKENIZER).decode()}
    Pretrained(
        training["transformer"], base_model["name"], base_model["revision"], **pieces
    ).attach(vocab)
    vocab.save_to_files(str(path / "vocabulary"))
    (path / "config.json").write_text(json.dumps(training["config"], indent=2), encoding="utf-8")
    Meta.new().to_file(path / META_NAME)

    params = Params(training["config"]["model"])
    remove_keys_from_params(params)
    names, weights = Model.from_params(params, vocab=vocab).state_dict(), Weights(folder)
    torch.save({n: torch.as_tensor(weight_from(weights, n)) for n in names}, path / "best.th")
