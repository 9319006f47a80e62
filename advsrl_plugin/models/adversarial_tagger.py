"""The one model: a semantic role labeller with an optional domain adversary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf
from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask
from torch import Tensor, nn

from advsrl_plugin.annotation import Predicate, Sentence
from advsrl_plugin.data.sentence_field import SentenceBatch
from advsrl_plugin.decoding import ConstrainedDecoder, Constraints
from advsrl_plugin.formats import srl_jsonl
from advsrl_plugin.metrics import SrlMetric
from advsrl_plugin.models.domain_labels import DomainLabels
from advsrl_plugin.models.propositions import Propositions
from advsrl_plugin.models.role_tagger import RoleTagger
from advsrl_plugin.modules.adversary import DomainAdversary
from advsrl_plugin.modules.conditioning import Conditioning
from advsrl_plugin.modules.predicate_detector import PredicateDetector
from advsrl_plugin.modules.sense_classifier import SenseClassifier
from advsrl_plugin.modules.tally import ratio, read_tally
from advsrl_plugin.scoring.predicates import SenseScorer, TargetScorer
from advsrl_plugin.scoring.spans import SpanScorer

_TOKENS_AT_ONCE = 4000
"""How many tokens of propositions are encoded together in prediction, which bounds its memory."""


@Model.register("adversarial_tagger")
class AdversarialTagger(Model):
    """Labels the predicates of whole sentences. Bracketed parts are optional:

        tokens -> embedder -> [sentence_encoder] -+-> [detector]                once a sentence
                                                  '-> conditioning -> encoder -+-> roles
                                                                               +-> [senses]
                                                                               '-> [adversary]

    # Parameters

    domains : Where the adversary's labels come from: `clusters` or `gold`.
    dropout : On the words' features, after the embedder and the sentence encoder.
    constraints : The fields of `Constraints`, for decoding.
    delta : Added to P(O) in decoding.
    """

    default_predictor = "constrained_srl"

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TextFieldEmbedder,
        conditioning: Lazy[Conditioning],
        encoder: Seq2SeqEncoder,
        sentence_encoder: Optional[Seq2SeqEncoder] = None,
        detector: Optional[Lazy[PredicateDetector]] = None,
        senses: Optional[Lazy[SenseClassifier]] = None,
        adversary: Optional[Lazy[DomainAdversary]] = None,
        domains: Optional[DomainLabels] = None,
        dropout: float = 0.0,
        constraints: Optional[dict[str, bool]] = None,
        delta: float = 0.0,
        initializer: Optional[InitializerApplicator] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.embedder, self.sentence_encoder, self.encoder = embedder, sentence_encoder, encoder
        self.dropout = nn.Dropout(dropout)
        word_dim, state_dim = (
            (sentence_encoder or embedder).get_output_dim(),
            encoder.get_output_dim(),
        )
        self.conditioning = conditioning.construct(input_dim=word_dim)
        check_dimensions_match(
            self.conditioning.get_output_dim(), encoder.get_input_dim(), "conditioning", "encoder"
        )
        self.roles = RoleTagger(vocab, state_dim, Constraints(**constraints or {}), delta)
        self.detector = detector.construct(input_dim=word_dim) if detector else None
        self.senses = (
            senses.construct(vocab=vocab, input_dim=word_dim + state_dim) if senses else None
        )
        self.adversary, self._domains = None, domains
        if adversary:
            if domains is None:
                raise ConfigurationError('An adversary needs "domains": "clusters" or "gold".')
            self.adversary = adversary.construct(
                input_dim=state_dim, num_domains=domains.num_domains
            )
        if initializer:
            initializer(self)

        self._losses: Counter[str] = Counter()
        self._role_metric = SrlMetric(SpanScorer)
        self._target_metric = SrlMetric(TargetScorer)
        self._sense_metric = SrlMetric(SenseScorer)

    def forward(
        self, tokens: TextFieldTensors, annotation: SentenceBatch
    ) -> dict[str, Any]:
        """The `loss` on what is annotated; outside training, also each sentence's `prediction`."""
        gold = sentences = annotation.sentences
        words, mask = self._encode_words(tokens)
        losses = {"tag_loss": 0 * words.sum()}  # a batch may have no predicate at all

        if self.detector:
            target_logits = self.detector(words, mask)
            losses["predicate_loss"] = self.detector.loss(target_logits, gold)
            if not self.training:
                detected = self.detector.detect(target_logits, mask)
                blank = [Sentence(sentence.words) for sentence in gold]
                self._target_metric(_fill_unannotated(blank, detected), gold)
                sentences = _fill_unannotated(gold, detected)

        labelled: list[Predicate] = []
        for propositions in Propositions.split(sentences, mask, max_tokens=inf):
            states, tag_logits, sense_features = self._score(words, propositions)
            losses["tag_loss"] = self.roles.loss(tag_logits, propositions)
            if self.senses:
                losses["sense_loss"] = self.senses.loss(
                    sense_features, propositions.forms, propositions.predicates
                )
            if self.adversary and self._domains:
                domains = self._domains(tokens, gold).to(mask.device)[propositions.sentence_ids]
                losses["domain_loss"] = self.adversary(states, propositions.mask, domains)
            if not self.training:
                labelled = self._label(propositions, tag_logits, sense_features)

        self._losses.update({name: loss.item() for name, loss in losses.items()}, batches=1)
        output: dict[str, Any] = {"loss": sum(losses.values())}
        if not self.training:
            output["prediction"] = _regroup(sentences, labelled)
            self._role_metric(output["prediction"], gold)
            self._sense_metric(output["prediction"], gold)
        return output

    @torch.no_grad()
    def annotate(
        self,
        tokens: TextFieldTensors,
        annotation: SentenceBatch,
        decoder: ConstrainedDecoder | None = None,
        delta: float | None = None,
    ) -> list[Sentence]:
        """Labels a batch, finding predicates where none are marked. No loss, and no metrics."""
        sentences = annotation.sentences
        words, mask = self._encode_words(tokens)
        if self.detector and any(sentence.predicates is None for sentence in sentences):
            detected = self.detector.detect(self.detector(words, mask), mask)
            sentences = _fill_unannotated(sentences, detected)
        labelled = []
        for propositions in Propositions.split(sentences, mask, _TOKENS_AT_ONCE):
            _, tag_logits, sense_features = self._score(words, propositions)
            labelled += self._label(propositions, tag_logits, sense_features, decoder, delta)
        return _regroup(sentences, labelled)

    def _encode_words(self, tokens: TextFieldTensors) -> tuple[Tensor, Tensor]:
        """Shapes: (sentences, tokens, width) and (sentences, tokens)."""
        mask = get_text_field_mask(tokens)
        words = self.dropout(self.embedder(tokens))
        if self.sentence_encoder:
            words = self.dropout(self.sentence_encoder(words, mask))
        return words, mask

    def _score(self, words: Tensor, propositions: Propositions) -> tuple[Tensor, Tensor, Any]:
        """The encoder's states, the logits of tags, and the sense classifier's features."""
        copies = propositions.copies(words)
        states = self.encoder(self.conditioning(copies, propositions.targets), propositions.mask)
        sense_features = None
        if self.senses:
            at_target = [propositions.at_target(features) for features in (copies, states)]
            sense_features = self.senses(torch.cat(at_target, dim=1))
        return states, self.roles(states), sense_features

    def _label(
        self,
        propositions: Propositions,
        tag_logits: Tensor,
        sense_features: Tensor,
        decoder: ConstrainedDecoder | None = None,
        delta: float | None = None,
    ) -> list[Predicate]:
        # A corpus gives the target and the lemma. Its sense and its arguments are the answers.
        predicates = [
            Predicate(p.target, p.lemma, confidence=p.confidence) for p in propositions.predicates
        ]
        if self.senses:
            predicates = self.senses.choose(sense_features, propositions.forms, predicates)
        return self.roles.decode(tag_logits, propositions, predicates, decoder, delta)

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        predictions = [srl_jsonl.to_json(sentence) for sentence in output_dict["prediction"]]
        return {**output_dict, "prediction": predictions}

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        losses = read_tally(self._losses, reset)
        batches = losses.pop("batches", 0)
        metrics = {name: ratio(total, batches) for name, total in losses.items()}
        if not self.training:
            metrics.update(self._role_metric.get_metric(reset))
            if self.detector:
                metrics.update(self._target_metric.get_metric(reset))
            if self.senses:
                metrics.update(self._sense_metric.get_metric(reset))
        if self.adversary:
            metrics.update(self.adversary.get_metrics(reset))
        return metrics


def _fill_unannotated(
    sentences: Sequence[Sentence], detected: Sequence[tuple[Predicate, ...]]
) -> list[Sentence]:
    return [
        replace(sentence, predicates=found) if sentence.predicates is None else sentence
        for sentence, found in zip(sentences, detected, strict=True)
    ]


def _regroup(sentences: Sequence[Sentence], predicates: Iterable[Predicate]) -> list[Sentence]:
    """The `sentences`, with their predicates replaced in order by these."""
    remaining = iter(predicates)
    return [
        replace(s, predicates=tuple(next(remaining) for _ in s.predicates)) if s.predicates else s
        for s in sentences
    ]
