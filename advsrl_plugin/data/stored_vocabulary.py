"""The vocabulary of a trained model."""

import json
import os
from pathlib import Path

from allennlp.data import Vocabulary
from allennlp.models.archival import extracted_archive

from advsrl.folders.folder import TOKENIZER, TRAINING, ModelFolder
from advsrl.loading import is_folder, locate
from advsrl_plugin.archive_checks import checked_config
from advsrl_plugin.data import attachments, namespaces
from advsrl_plugin.data.pretrained import Pretrained


def vocabulary_of(model: str | os.PathLike) -> Vocabulary:
    """For any model that `advsrl.load` takes."""
    path = locate(model)
    if is_folder(path):
        return _from_folder(ModelFolder(path))
    if path.is_dir():
        return Vocabulary.from_files(path / "vocabulary")
    checked_config(path)
    with extracted_archive(path) as unpacked:
        return Vocabulary.from_files(Path(unpacked, "vocabulary"))


def _from_folder(folder: ModelFolder) -> Vocabulary:
    vocab = Vocabulary(non_padded_namespaces=attachments.NON_PADDED_NAMESPACES)
    namespaces.add_tables(folder.tables(), vocab)
    base_model, settings = folder.manifest["base_model"], json.loads(folder.read(TRAINING))
    pieces = folder.manifest["pieces"] | {"tokenizer": folder.read(TOKENIZER).decode()}
    name, revision = base_model["name"], base_model["revision"]
    Pretrained(settings["transformer"], name, revision, **pieces).attach(vocab)
    return vocab
