"""Scoring the words of a sentence for being predicates."""

from collections.abc import Sequence

import torch
from allennlp.common import FromParams
from allennlp.common.checks import check_dimensions_match
from allennlp.data import Vocabulary
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from advsrl.annotation import Sentence
from advsrl.labelling.targets import TARGET_TAGS
from advsrl_plugin.data import namespaces
from advsrl_plugin.modules.calibration import StoredCalibration
from advsrl_plugin.modules.losses import IGNORE, summed_cross_entropy

_OUTSIDE, _BEGIN, _INSIDE = range(len(TARGET_TAGS))


class PredicateDetector(nn.Module, FromParams):
    """A BIO tagger for targets, with an `encoder` of its own if the words still need context.

    If all annotation is partial, there is nothing to train it on. It then has no weights and gives
    no logits, and the words of the lexicon are the targets.
    """

    def __init__(
        self, vocab: Vocabulary, input_dim: int, encoder: Seq2SeqEncoder | None = None
    ) -> None:
        super().__init__()
        self.calibration = StoredCalibration()
        self.encoder = self.output = None
        if not namespaces.lexicon(vocab).is_partial:
            if encoder is not None:
                check_dimensions_match(input_dim, encoder.get_input_dim(), "words", "detector")
                self.encoder, input_dim = encoder, encoder.get_output_dim()
            self.output = nn.Linear(input_dim, len(TARGET_TAGS))

    def forward(self, words: Tensor, mask: Tensor) -> Tensor | None:
        """Shape: (sentences, tokens, `TARGET_TAGS`)."""
        if self.output is None:
            return None
        return self.output(self.encoder(words, mask) if self.encoder else words)


def target_loss(logits: Tensor, sentences: Sequence[Sentence]) -> Tensor:
    labels = [_labels(sentence, logits.size(1)) for sentence in sentences]
    return summed_cross_entropy(logits, torch.tensor(labels, device=logits.device))


def _labels(sentence: Sentence, padded_length: int) -> list[int]:
    """A discontinuous target is marked by its first part."""
    labels = [IGNORE] * padded_length
    if sentence.predicates is not None and not sentence.is_target_text:
        if not sentence.partial:
            labels[: len(sentence.words)] = [_OUTSIDE] * len(sentence.words)
        for predicate in sentence.predicates:
            start, end = predicate.target[0]
            labels[start:end] = [_BEGIN] + [_INSIDE] * (end - start - 1)
    return labels
