"""The `transformer_words` embedder."""

from typing import Self

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel, PreTrainedModel

from advsrl.errors import one_of
from advsrl.text.piece_batch import PieceBatch, lay_out
from advsrl_plugin.data.pretrained import Pretrained
from advsrl_plugin.modules.precision import (
    PRECISIONS,
    autocast,
    compute_dtype,
    row_step,
    with_bfloat16_linears,
)
from advsrl_plugin.modules.transformer.adapters import add_adapters
from advsrl_plugin.modules.transformer.runners import run, torch_attention


@TokenEmbedder.register("transformer_words")
class TransformerWordEmbedder(TokenEmbedder):
    """Each word's mean over its pieces, from the indexer of the same name.

    A sentence beyond the transformer's length is read in overlapping windows. The input embeddings
    stay fixed, so that words which training lacks keep their place among those that it has.

    # Parameters

    pretrained_file : The indexer's `model_name`. Under this name, AllenNLP leaves it out when it
        loads an archive, which therefore fetches nothing.
    layers : Keeps only this many of the lowest layers.
    adapters : The rank of LoRA adapters on every linear layer. Only they are then trained.
    precision : `bfloat16`, `float32`, or `auto` for bfloat16 where the hardware makes it fast.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        pretrained_file: str | None = None,
        layers: int | None = None,
        adapters: int | None = None,
        precision: str = "auto",
    ) -> None:
        super().__init__()
        self.pretrained = Pretrained.stored(vocab)
        self._precision = one_of(precision, PRECISIONS, "precision")
        config = self.pretrained.config(dtype="float32")
        if layers is not None:
            # An archive may ask for more than there are, which earlier releases let pass.
            if layers < 1 or (pretrained_file and layers > config.num_hidden_layers):
                raise ConfigurationError(
                    f"The transformer has {config.num_hidden_layers} layers, not {layers}."
                )
            config.num_hidden_layers = min(config.num_hidden_layers, layers)
            if getattr(config, "layer_types", None):
                config.layer_types = config.layer_types[:layers]
        if pretrained_file:
            model = AutoModel.from_pretrained(
                pretrained_file, config=config, dtype="float32", revision=self.pretrained.revision
            )
        else:
            model = AutoModel.from_config(config)
        self.transformer = model.get_encoder() if config.is_encoder_decoder else model
        self.transformer.pooler = None  # it would get no gradient
        self.transformer.get_input_embeddings().requires_grad_(False)
        if adapters is not None:
            add_adapters(self.transformer, adapters)
        self.train()

    def train(self, mode: bool = True) -> Self:
        self._bfloat16_copy: tuple[list[tuple[int, int]], PreTrainedModel] | None = None
        return super().train(mode)

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def forward(self, pieces: Tensor, counts: Tensor, mask: Tensor) -> Tensor:
        """From `pieces` (batch, pieces) and each word's number of them to (batch, words, width)."""
        weight = self.transformer.get_input_embeddings().weight
        ids, sizes = pieces.numpy(force=True).tolist(), counts.numpy(force=True)
        step = row_step(compute_dtype(self._precision, weight), weight.device, int(sizes.sum()))
        arrays = lay_out(ids, sizes, self.pretrained.pieces, step)
        batch = PieceBatch(*(torch.as_tensor(array, device=weight.device) for array in arrays))
        with autocast(self._precision, weight):
            states = run(self._for_precision(weight), batch, torch_attention).to(weight.dtype)
        rows, weights = batch.word_rows.flatten(0, 1), batch.word_weights.flatten(0, 1)
        means = functional.embedding_bag(
            rows, states, mode="sum", per_sample_weights=weights.to(weight.dtype)
        )
        return means.view(*mask.shape, -1)

    def _for_precision(self, weight: Tensor) -> PreTrainedModel:
        """Weights that get no gradient are cast once: that takes as long as a small product."""
        learns = self.training or torch.is_grad_enabled()
        fixed = [w for w in self.transformer.parameters() if not (learns and w.requires_grad)]
        if compute_dtype(self._precision, weight) != torch.bfloat16 or len(fixed) == 1:
            return self.transformer
        state = [(w.data_ptr(), w._version) for w in fixed]
        if self._bfloat16_copy is None or self._bfloat16_copy[0] != state:
            self._bfloat16_copy = state, with_bfloat16_linears(self.transformer, fixed)
        return self._bfloat16_copy[1]
