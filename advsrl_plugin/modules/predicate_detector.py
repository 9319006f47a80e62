"""Finding the predicates of a sentence."""

from collections.abc import Sequence
from typing import Optional

import torch
from allennlp.common import FromParams
from allennlp.common.checks import check_dimensions_match
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from advsrl_plugin.annotation import Predicate, Sentence
from advsrl_plugin.bio import to_pieces
from advsrl_plugin.decoding.viterbi import BioViterbi
from advsrl_plugin.modules.losses import IGNORE, summed_cross_entropy

_TAGS = ("O", "B-target", "I-target")
_OUTSIDE, _BEGIN, _INSIDE = range(3)


class PredicateDetector(nn.Module, FromParams):
    """A BIO tagger for targets, with an `encoder` of its own if the words still need context."""

    def __init__(self, input_dim: int, encoder: Optional[Seq2SeqEncoder] = None) -> None:
        super().__init__()
        self.encoder = encoder
        if encoder is not None:
            check_dimensions_match(input_dim, encoder.get_input_dim(), "words", "detector input")
        self.output = nn.Linear(encoder.get_output_dim() if encoder else input_dim, len(_TAGS))
        self._viterbi = BioViterbi(_TAGS)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """Logits. Shape: (sentences, tokens, 3)."""
        return self.output(self.encoder(words, mask) if self.encoder else words)

    def loss(self, logits: Tensor, sentences: Sequence[Sentence]) -> Tensor:
        labels = [_labels(sentence, logits.size(1)) for sentence in sentences]
        return summed_cross_entropy(logits, torch.tensor(labels, device=logits.device))

    def detect(self, logits: Tensor, mask: Tensor) -> list[tuple[Predicate, ...]]:
        """Each sentence's predicates, with nothing but a target and a confidence."""
        scores = logits.detach().log_softmax(dim=-1)
        paths = self._viterbi.decode(scores, mask)[0].masked_fill(~mask, _OUTSIDE)
        probabilities = scores.gather(2, paths.unsqueeze(2)).squeeze(2).exp()
        return [
            tuple(
                Predicate(((piece.start, piece.end),), confidence=piece.confidence)
                for piece in to_pieces([_TAGS[tag] for tag in path], confidences)
            )
            for path, confidences in zip(paths.tolist(), probabilities.tolist(), strict=True)
        ]


def _labels(sentence: Sentence, padded_length: int) -> list[int]:
    """A discontinuous target is marked by its first piece."""
    labels = [IGNORE] * padded_length
    if sentence.predicates is not None and not sentence.partial:
        labels[: len(sentence.words)] = [_OUTSIDE] * len(sentence.words)
    for predicate in sentence.predicates or ():
        start, end = predicate.target[0]
        labels[start:end] = [_BEGIN] + [_INSIDE] * (end - start - 1)
    return labels
