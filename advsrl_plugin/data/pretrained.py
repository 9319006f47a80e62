"""A transformer's tokenizer and configuration, kept in the vocabulary."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from huggingface_hub import hf_hub_download
from transformers import AutoConfig, AutoTokenizer, PreTrainedConfig

from advsrl.text.word_pieces import WordPieces
from advsrl_plugin.data.attachments import Arrays, attach, attached, is_attached

_ATTACHMENT = "transformer"


class Pretrained:
    """All of a pretrained transformer but its weights, which are among the model's."""

    def __init__(
        self,
        config: dict[str, Any],
        name: str | None = None,
        revision: str | None = None,
        **tokenizer: Any,
    ) -> None:
        self.settings, self.name, self.revision = config, name, revision
        self.tokenizer = tokenizer
        """The arguments of `WordPieces`."""
        self.pieces = WordPieces(**tokenizer)

    def config(self, **changes: Any) -> PreTrainedConfig:
        return AutoConfig.for_model(**self.settings | changes)

    def attach(self, vocab: Vocabulary) -> None:
        about = {"config": self.settings, "name": self.name, "revision": self.revision}
        text = json.dumps(about | self.tokenizer)
        attach(vocab, _ATTACHMENT, {"json": np.frombuffer(text.encode(), "B")})

    @staticmethod
    def store(model_name: str, vocab: Vocabulary, revision: str | None = None) -> None:
        if is_attached(vocab, _ATTACHMENT):
            return
        tokenizer = AutoTokenizer.from_pretrained(model_name, revision=revision)
        if not tokenizer.is_fast:
            raise ConfigurationError(
                f"The tokenizer of {model_name} runs only as Python code, and transformers cannot "
                "convert it to a tokenizer.json, which an archive stores. Take another model."
            )
        config = AutoConfig.from_pretrained(model_name, revision=revision)
        settings = {key: value for key, value in config.to_dict().items() if key != "_name_or_path"}
        rules = json.loads(tokenizer.backend_tokenizer.to_str())
        # RoBERTa spends two positions on its padding.
        positions = settings.get("max_position_embeddings", 514) - 2
        Pretrained(
            settings,
            model_name,
            None if Path(model_name).is_dir() else _commit(model_name, revision),
            tokenizer=json.dumps(rules | {"padding": None, "truncation": None}),
            max_length=min(tokenizer.model_max_length, positions, 512),
            unknown=tokenizer.unk_token_id or 0,
            version=2,
        ).attach(vocab)

    @staticmethod
    def stored(vocab: Vocabulary) -> Pretrained:
        return attached(vocab, _ATTACHMENT, _from_arrays)


def _commit(model_name: str, revision: str | None) -> str:
    """The hub's cache has a folder for each commit."""
    return Path(hf_hub_download(model_name, "config.json", revision=revision)).parent.name


def _from_arrays(arrays: Arrays) -> Pretrained:
    return Pretrained(**json.loads(arrays["json"].tobytes()))
