"""From a model folder to what an archive holds."""

import json
from pathlib import Path

import torch
from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.common.params import remove_keys_from_params
from allennlp.models import Model

from advsrl.folders.folder import TRAINING, ModelFolder
from advsrl.folders.weights import Weights
from advsrl_plugin.data.stored_vocabulary import vocabulary_of
from advsrl_plugin.modules.transformer.adapters import weight_from


def unfold(folder: ModelFolder, path: Path) -> None:
    """Writes the config, the vocabulary and `best.th` into the folder `path`."""
    training, vocab = json.loads(folder.read(TRAINING)), vocabulary_of(folder.path)
    vocab.save_to_files(str(path / "vocabulary"))
    (path / "config.json").write_text(json.dumps(training["config"], indent=2), encoding="utf-8")
    Meta.new().to_file(path / META_NAME)

    params = Params(training["config"]["model"])
    remove_keys_from_params(params)
    names, weights = Model.from_params(params, vocab=vocab).state_dict(), Weights(folder)
    torch.save({n: torch.as_tensor(weight_from(weights, n)) for n in names}, path / "best.th")
