"""The `transformer_words` embedder."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Self

import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from allennlp.nn.util import get_mask_from_sequence_lengths
from torch import Tensor
from transformers import AutoModel, PreTrainedModel

from advsrl_plugin.domains.word_pieces import WordPieces
from advsrl_plugin.errors import one_of
from advsrl_plugin.modules.precision import PRECISIONS, compute_dtype, with_bfloat16_linears
from advsrl_plugin.modules.transformer.runners import can_run_unpadded, run_padded, run_unpadded
from advsrl_plugin.modules.transformer.windows import windows


@TokenEmbedder.register("transformer_words")
class TransformerWordEmbedder(TokenEmbedder):
    """Each word's mean over its pieces, from the indexer of the same name.

    A sentence beyond the transformer's length is read in overlapping windows. The input embeddings
    stay fixed, so that words which training lacks keep their place among those that it has.

    # Parameters

    pretrained_file : The indexer's `model_name`. Under this name, AllenNLP leaves it out when it
        loads an archive, which therefore fetches nothing.
    layers : Keeps only this many of the lowest layers.
    precision : `bfloat16`, `float32`, or `auto` for bfloat16 where the hardware makes it fast.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        pretrained_file: str | None = None,
        layers: int | None = None,
        precision: str = "auto",
    ) -> None:
        super().__init__()
        self._pieces = WordPieces.stored(vocab)
        self._precision = one_of(precision, PRECISIONS, "precision")
        config = self._pieces.config(dtype="float32")
        if layers:
            config.num_hidden_layers = min(config.num_hidden_layers, layers)
            if getattr(config, "layer_types", None):
                config.layer_types = config.layer_types[:layers]
        model = (
            AutoModel.from_pretrained(pretrained_file, config=config, dtype="float32")
            if pretrained_file
            else AutoModel.from_config(config)
        )
        self.transformer = model.get_encoder() if config.is_encoder_decoder else model
        self.transformer.pooler = None  # it would get no gradient
        self.transformer.get_input_embeddings().requires_grad_(False)
        self.train()

    def train(self, mode: bool = True) -> Self:
        self._lowered: tuple[list[tuple[int, int]], PreTrainedModel] | None = None
        return super().train(mode)

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def hide(
        self, hidden: Tensor, pieces: Tensor, counts: Tensor, mask: Tensor
    ) -> dict[str, Tensor]:
        """The arguments of `forward`, with the pieces of the `hidden` (batch, words) masked."""
        real = get_mask_from_sequence_lengths(counts.sum(dim=1), pieces.size(1))
        masked = real.masked_scatter(real, hidden.flatten().repeat_interleave(counts.flatten()))
        pieces = pieces.masked_fill(masked, self._pieces.mask)
        return {"pieces": pieces, "counts": counts, "mask": mask}

    def forward(self, pieces: Tensor, counts: Tensor, mask: Tensor) -> Tensor:
        """From `pieces` (batch, pieces) and each word's number of them to (batch, words, width)."""
        prefix, suffix = self._pieces.prefix, self._pieces.suffix
        ids: list[int] = []
        lengths: list[int] = []
        kept: list[int] = []
        for row, length in zip(pieces.tolist(), counts.sum(dim=1).tolist(), strict=True):
            for start, first, last, end in windows(length, self._pieces.room):
                shift = len(ids) + len(prefix) - start
                kept += range(first + shift, last + shift)
                ids += prefix + row[start:end] + suffix
                lengths.append(len(prefix) + end - start + len(suffix))
        states = self._encode(pieces.new_tensor(ids), pieces.new_tensor(lengths))
        states = states.index_select(0, pieces.new_tensor(kept))

        sums = states.new_zeros(counts.numel(), states.size(1))
        sums.index_add_(0, torch.repeat_interleave(counts.flatten()), states)
        return sums.view(*mask.shape, -1) / counts.clamp(min=1).unsqueeze(2)

    def _encode(self, ids: Tensor, lengths: Tensor) -> Tensor:
        mask = get_mask_from_sequence_lengths(lengths, int(lengths.max()))
        weight = self.transformer.get_input_embeddings().weight
        lower = compute_dtype(self._precision, weight) == torch.bfloat16
        run: Callable[..., Tensor] = (
            run_unpadded if can_run_unpadded(self.transformer) else run_padded
        )
        fixed = not (self.training or torch.is_grad_enabled())
        model = self._lowered_transformer() if lower and fixed else self.transformer
        with torch.autocast(ids.device.type, torch.bfloat16) if lower else nullcontext():
            return run(model, ids, mask).to(weight.dtype)

    def _lowered_transformer(self) -> PreTrainedModel:
        """For one sentence, casting the weights takes as long as multiplying by them."""
        state = [(weight.data_ptr(), weight._version) for weight in self.transformer.parameters()]
        if self._lowered is None or self._lowered[0] != state:
            self._lowered = state, with_bfloat16_linears(self.transformer)
        return self._lowered[1]
