"""Finding the predicates of a sentence."""

from collections import Counter
from collections.abc import Sequence

import torch
from allennlp.common import Registrable
from allennlp.common.checks import check_dimensions_match
from allennlp.data import Vocabulary
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from advsrl_plugin.annotation import TARGET_DOMAIN, Predicate, Sentence
from advsrl_plugin.decoding import ConstrainedDecoder
from advsrl_plugin.lexicon import LemmaRule, LemmaRules, Lexicon, spelling
from advsrl_plugin.modules import namespaces
from advsrl_plugin.modules.calibration import Calibration
from advsrl_plugin.modules.losses import IGNORE, summed_cross_entropy

_TAGS = ("O", "B-target", "I-target")
_OUTSIDE, _BEGIN, _INSIDE = range(3)

Found = list[tuple[Predicate, ...]]
"""Each sentence's predicates, with nothing but a target and a confidence."""


class PredicateDetector(nn.Module, Registrable):
    """By default a `TaggingDetector`, or a `LexiconDetector` if all annotation is partial."""

    default_implementation = "auto"

    def __init__(self) -> None:
        super().__init__()
        self.calibration = Calibration()

    @classmethod
    def for_data(
        cls, vocab: Vocabulary, input_dim: int, encoder: Seq2SeqEncoder | None = None
    ) -> PredicateDetector:
        lexicon = namespaces.lexicon(vocab)
        if lexicon.is_partial:
            return LexiconDetector(lexicon)
        return TaggingDetector(input_dim, encoder)

    def forward(
        self, words: Tensor, mask: Tensor, sentences: Sequence[Sentence], search: bool = True
    ) -> tuple[Tensor, Found]:
        """The loss on the annotated `sentences`, and with `search`, the predicates of all."""
        raise NotImplementedError


PredicateDetector.register("auto", constructor="for_data")(PredicateDetector)


class TaggingDetector(PredicateDetector):
    """A BIO tagger for targets, with an `encoder` of its own if the words still need context."""

    def __init__(self, input_dim: int, encoder: Seq2SeqEncoder | None = None) -> None:
        super().__init__()
        self.encoder = encoder
        if encoder is not None:
            check_dimensions_match(input_dim, encoder.get_input_dim(), "words", "detector input")
        self.output = nn.Linear(encoder.get_output_dim() if encoder else input_dim, len(_TAGS))
        self._decoder = ConstrainedDecoder(_TAGS)

    def forward(
        self, words: Tensor, mask: Tensor, sentences: Sequence[Sentence], search: bool = True
    ) -> tuple[Tensor, Found]:
        # Shape: (sentences, tokens, 3)
        logits = self.output(self.encoder(words, mask) if self.encoder else words)
        labels = [_labels(sentence, logits.size(1)) for sentence in sentences]
        loss = summed_cross_entropy(logits, torch.tensor(labels, device=logits.device))
        return loss, self._search(logits.detach(), mask) if search else []

    def _search(self, logits: Tensor, mask: Tensor) -> Found:
        spans = self._decoder.spans(logits.log_softmax(dim=-1), mask)
        columns = (spans.rows, spans.starts, spans.ends, self.calibration(spans.probabilities))
        found: list[list[Predicate]] = [[] for _ in range(len(mask))]
        for row, start, end, confidence in zip(*(c.tolist() for c in columns), strict=True):
            found[row].append(Predicate(((start, end),), confidence=confidence))
        return list(map(tuple, found))


def _labels(sentence: Sentence, padded_length: int) -> list[int]:
    """A discontinuous target is marked by its first piece."""
    labels = [IGNORE] * padded_length
    if sentence.predicates is not None and sentence.domain != TARGET_DOMAIN:
        if not sentence.partial:
            labels[: len(sentence.words)] = [_OUTSIDE] * len(sentence.words)
        for predicate in sentence.predicates:
            start, end = predicate.target[0]
            labels[start:end] = [_BEGIN] + [_INSIDE] * (end - start - 1)
    return labels


class LexiconDetector(PredicateDetector):
    """Takes every word of the lexicon as a candidate, for corpora that are annotated in part.

    These have no negative examples to train a tagger on. The sense classifier then tells which
    candidates evoke no frame.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self._lexicon = lexicon
        self._most_words = max((len(form.split()) for form in lexicon.forms), default=1)
        # A rule that several lemmas follow finds their other inflections too.
        uses = Counter(LemmaRule.between(f, x) for f, xs in lexicon.forms.items() for x in xs)
        self._rules = LemmaRules(rule for rule, count in uses.items() if count >= 3)

    def forward(
        self, words: Tensor, mask: Tensor, sentences: Sequence[Sentence], search: bool = True
    ) -> tuple[Tensor, Found]:
        return words.new_zeros(()), [self._search(s.words) for s in sentences if search]

    def _search(self, words: Sequence[str]) -> tuple[Predicate, ...]:
        """The longest matches, from the left."""
        found, start = [], 0
        while start < len(words):
            ends = range(min(start + self._most_words, len(words)), start, -1)
            end = next((end for end in ends if self._is_listed(words[start:end])), None)
            if end is not None:
                found.append(Predicate(((start, end),), confidence=1.0))
            start = end or start + 1
        return tuple(found)

    def _is_listed(self, words: Sequence[str]) -> bool:
        form = spelling(words)
        lemmas = (rule.apply(form) for rule in self._rules.fitting(form, min_stem=4))
        return form in self._lexicon.forms or not self._lexicon.lemmas.isdisjoint(lemmas)
