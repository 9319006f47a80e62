"""The one model: a semantic role labeller with an optional domain adversary."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from math import inf
from typing import Any, NamedTuple

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.common.util import is_distributed
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model, load_archive
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask
from torch import Tensor, nn

from advsrl_plugin.annotation import TARGET_DOMAIN, Predicate, Sentence
from advsrl_plugin.data.sentence_field import SentenceBatch
from advsrl_plugin.errors import one_of
from advsrl_plugin.formats import srl_jsonl
from advsrl_plugin.metrics.delta_sweep import DELTAS
from advsrl_plugin.metrics.tagger_metrics import TaggerMetrics
from advsrl_plugin.models.carry_over import carry_over
from advsrl_plugin.models.domain_labels import DomainLabels
from advsrl_plugin.models.frame_role_tagger import FrameRoleTagger
from advsrl_plugin.models.propositions import Propositions
from advsrl_plugin.models.role_tagger import Decoding, RoleTagger
from advsrl_plugin.models.teacher import Teacher
from advsrl_plugin.modules import namespaces
from advsrl_plugin.modules.adversary import DomainAdversary
from advsrl_plugin.modules.conditioning import Conditioning
from advsrl_plugin.modules.predicate_detector import Found, PredicateDetector
from advsrl_plugin.modules.scaffold import SyntaxScaffold
from advsrl_plugin.modules.sense_classifier import SenseClassifier
from advsrl_plugin.modules.trees import RELATIONS
from advsrl_plugin.scoring import SCORERS

NEEDS_DETECTOR = "Target text that marks no predicates needs a detector."

_TOKENS_AT_ONCE = {"cpu": 3000, "cuda": 48_000}
"""How many tokens of propositions are encoded together in prediction, which bounds its memory."""
_TOKENS_IN_A_STEP = 20_000
"""The most that one sentence adds to a training step: 200 words with 100 predicates."""


class Scored(NamedTuple):
    propositions: Propositions
    states: Tensor
    roles: Tensor
    senses: Any


@Model.register("adversarial_tagger")
class AdversarialTagger(Model):
    """Labels the predicates of whole sentences. Bracketed parts are optional:

        tokens -> embedder -> [sentence_encoder] -+-> [detector]                once a sentence
                                                  '-> conditioning -> encoder -+-> roles
                                                                               +-> [senses]
                                                                               +-> [scaffold]
                                                                               '-> [adversary]

    # Parameters

    task : `spans`, `dependencies` or `frames`, which decides how predictions are scored.
    domains : Where the adversary's labels come from: `clusters`, `gold` or `source_target`.
    scaffold : Left out unless the vocabulary has `syntax`, and the training data has trees.
    dropout : On the words' features, after the embedder and the sentence encoder.
    deltas : Where validation and `allennlp evaluate` sample the precision/recall curve.
    pretrained_file : An archive to take the weights from, whose vocabulary this one's `extends`.
    """

    default_predictor = "constrained_srl"
    authorized_missing_keys = [r"\.calibration\."]  # noqa: RUF012 (archives of 0.1.0 have none)

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TextFieldEmbedder,
        conditioning: Lazy[Conditioning],
        encoder: Seq2SeqEncoder,
        task: str = "spans",
        sentence_encoder: Seq2SeqEncoder | None = None,
        roles: Lazy[RoleTagger] | None = None,
        detector: Lazy[PredicateDetector] | None = None,
        senses: Lazy[SenseClassifier] | None = None,
        adversary: Lazy[DomainAdversary] | None = None,
        domains: DomainLabels | None = None,
        scaffold: Lazy[SyntaxScaffold] | None = None,
        dropout: float = 0.0,
        deltas: list[float] | None = None,
        initializer: InitializerApplicator | None = None,
        pretrained_file: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        word_dim = (sentence_encoder or embedder).get_output_dim()
        state_dim = encoder.get_output_dim()
        self.embedder, self.sentence_encoder, self.encoder = embedder, sentence_encoder, encoder
        self.dropout = nn.Dropout(dropout)
        self.conditioning = conditioning.construct(input_dim=word_dim)
        check_dimensions_match(
            self.conditioning.get_output_dim(), encoder.get_input_dim(), "conditioning", "encoder"
        )
        roles = roles or Lazy(FrameRoleTagger if task == "frames" else RoleTagger)
        self.roles = roles.construct(vocab=vocab, input_dim=state_dim)
        self.detector = detector.construct(vocab=vocab, input_dim=word_dim) if detector else None
        both_dims = word_dim + state_dim
        self.senses = senses.construct(vocab=vocab, input_dim=both_dims) if senses else None
        if task == "frames" and not (self.senses and isinstance(self.roles, FrameRoleTagger)):
            raise ConfigurationError('Frames need "senses", and "roles" of type frame_elements.')
        self.adversary, self._domains = None, domains
        if adversary:
            if domains is None:
                raise ConfigurationError('An adversary needs "domains", such as "clusters".')
            size = domains.num_domains
            self.adversary = adversary.construct(input_dim=state_dim, num_domains=size)
        self.scaffold = None
        if scaffold and namespaces.labels(vocab, RELATIONS[0]):
            self.scaffold = scaffold.construct(vocab=vocab, word_dim=word_dim, state_dim=state_dim)
        self.teacher: Teacher | None = None  # set by the mean_teacher callback
        if initializer:
            initializer(self)
        if pretrained_file:
            carry_over(load_archive(pretrained_file).model, self)
        self.task = one_of(task, SCORERS, "task")
        sweep = DELTAS if deltas is None else deltas
        self._metrics = TaggerMetrics(SCORERS[task], sweep, bool(detector), bool(senses))

    def forward(self, tokens: TextFieldTensors, annotation: SentenceBatch) -> dict[str, Any]:
        """The `loss` on what is annotated; outside training, also each sentence's `prediction`."""
        gold, teacher_loss = annotation.sentences, None
        if self.teacher and self.training:
            tokens, gold, teacher_loss = self.teacher.prepare(tokens, gold)
        words, mask = self.encode_words(tokens)
        losses = {"tag_loss": 0 * words.sum()}  # a batch may have no predicate at all
        sentences, losses["predicate_loss"], found = self.find_predicates(words, mask, gold)
        if self.scaffold and self.training:
            losses["syntax_loss"] = self.scaffold.word_loss(words, gold)

        decodings = [self.roles.decoding(delta) for delta in (None, *self._metrics.sweep.deltas)]
        labelled: list[list[Predicate]] = [[] for _ in decodings]
        groups = self._groups(sentences, mask)
        for propositions in groups:
            scored = self.score(words, propositions)
            if teacher_loss:
                losses["teacher_loss"] = teacher_loss(scored.roles, propositions)
            for name, loss in self._losses(scored, tokens, gold).items():
                losses[name] = losses.get(name, 0) + loss / len(groups)
            if not self.training:
                for own, more in zip(labelled, self._label(scored, decodings), strict=True):
                    own += more

        self._metrics.add_losses(losses)
        if self.training:
            return {"loss": sum(losses.values()) + self._zero_from_every_head()}
        prediction, *sweep = (_regroup(sentences, predicates) for predicates in labelled)
        self._metrics.update(gold, prediction, sweep, found)
        return {"loss": sum(losses.values()), "prediction": prediction}

    @torch.no_grad()
    def annotate(
        self,
        tokens: TextFieldTensors,
        annotation: SentenceBatch,
        decoding: Decoding | None = None,
    ) -> list[Sentence]:
        """Labels a batch, finding predicates where none are marked. No loss, and no metrics."""
        given = sentences = annotation.sentences
        words, mask = self.encode_words(tokens)
        if any(sentence.predicates is None for sentence in given):
            sentences = self.find_predicates(words, mask, given)[0]
        decodings = [decoding or self.roles.decoding()]
        budget = _TOKENS_AT_ONCE["cuda" if mask.is_cuda else "cpu"]
        labelled = [
            predicate
            for propositions in Propositions.split(sentences, mask, budget)
            for predicate in self._label(self.score(words, propositions), decodings)[0]
        ]
        return [
            _without_non_frames(sentence) if before.predicates is None else sentence
            for before, sentence in zip(given, _regroup(sentences, labelled), strict=True)
        ]

    def discriminator_loss(self, tokens: TextFieldTensors, annotation: SentenceBatch) -> Tensor:
        """The domain loss on fixed features, for the adversary's own step."""
        gold = annotation.sentences
        with torch.no_grad():
            words, mask = self.encode_words(tokens)
            sentences = self.find_predicates(words, mask, gold)[0]
            groups = [self.score(words, p) for p in self._groups(sentences, mask)]
        return self._domain_loss(groups[0], tokens, gold) if groups else words.new_zeros(())

    def _zero_from_every_head(self) -> Tensor | int:
        """Distributed training waits for each weight's gradient, used by the batch or not."""
        if not is_distributed():
            return 0
        weights = (w for name, w in self.named_parameters() if not name.startswith("embedder."))
        return sum(0 * weight.sum() for weight in weights)

    def encode_words(self, tokens: TextFieldTensors) -> tuple[Tensor, Tensor]:
        """Shapes: (sentences, tokens, width) and (sentences, tokens)."""
        mask = get_text_field_mask(tokens)
        words = self.dropout(self.embedder(tokens))
        if self.sentence_encoder:
            words = self.dropout(self.sentence_encoder(words, mask))
        return words, mask

    def find_predicates(
        self, words: Tensor, mask: Tensor, given: list[Sentence]
    ) -> tuple[list[Sentence], Tensor, Found]:
        """The sentences with the predicates to encode, the detector's loss, and all it found.

        In training, a sentence without labels is of use only as target text.
        """
        loss, found = words.new_zeros(()), []
        if self.detector:
            search = not self.training or any(s.predicates is None for s in given)
            loss, found = self.detector(words, mask, given, search)
        elif any(s.predicates is None and s.domain == TARGET_DOMAIN for s in given):
            raise ConfigurationError(NEEDS_DETECTOR)
        sentences = []
        for sentence, detected in zip_longest(given, found):
            adapting = (self.adversary or self.teacher) and sentence.domain == TARGET_DOMAIN
            if self.training and not (sentence.is_labelled or adapting):
                sentence = replace(sentence, predicates=())
            elif sentence.predicates is None:
                sentence = replace(sentence, predicates=detected)
            sentences.append(sentence)
        return sentences, loss, found

    def _groups(self, sentences: Sequence[Sentence], mask: Tensor) -> list[Propositions]:
        """Of a sentence too large for one step, training takes a random part each time."""
        largest = max(len(s.words) * len(s.predicates or ()) for s in sentences)
        if self.training and largest <= _TOKENS_IN_A_STEP:
            return list(Propositions.split(sentences, mask, max_tokens=inf))
        groups = list(Propositions.split(sentences, mask, _TOKENS_IN_A_STEP))
        return [groups[torch.randint(len(groups), ())]] if self.training else groups

    def score(self, words: Tensor, propositions: Propositions) -> Scored:
        copies = propositions.copies(words)
        inputs = self.conditioning(copies, propositions.targets)
        states = self.encoder(inputs, propositions.mask)
        senses = None
        if self.senses:
            at_target = [propositions.at_target(features) for features in (copies, states)]
            senses = self.senses(torch.cat(at_target, dim=1))
        return Scored(propositions, states, self.roles(inputs, states, propositions), senses)

    def _losses(
        self, scored: Scored, tokens: TextFieldTensors, sentences: Sequence[Sentence]
    ) -> dict[str, Tensor]:
        rows = scored.propositions
        losses = {"tag_loss": self.roles.loss(scored.roles, rows)}
        if self.senses:
            losses["sense_loss"] = self.senses.loss(scored.senses, rows.forms, rows.predicates)
        if self.scaffold and self.training:
            positions = rows.positions.tolist()
            losses["syntax_loss"] = self.scaffold.predicate_loss(
                scored.states, rows.sentences, positions
            )
        if self.adversary:
            losses["domain_loss"] = self._domain_loss(scored, tokens, sentences)
        return losses

    def _domain_loss(
        self, scored: Scored, tokens: TextFieldTensors, sentences: Sequence[Sentence]
    ) -> Tensor:
        assert self.adversary is not None
        assert self._domains is not None
        domains = self._domains(tokens, sentences).to(scored.states.device)
        rows = scored.propositions
        return self.adversary(scored.states, rows.mask, domains[rows.sentence_ids])

    def _label(self, scored: Scored, decodings: Sequence[Decoding]) -> list[list[Predicate]]:
        predicates = self.with_senses(scored)
        return self.roles.decode(scored.roles, scored.propositions, predicates, decodings)

    def with_senses(self, scored: Scored) -> list[Predicate]:
        propositions = scored.propositions
        # A corpus gives the target and the lemma. Its sense and its arguments are the answers.
        predicates = [
            Predicate(p.target, p.lemma, confidence=p.confidence) for p in propositions.predicates
        ]
        if self.senses:
            predicates = self.senses.choose(scored.senses, propositions.forms, predicates)
        return predicates

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        predictions = [srl_jsonl.to_json(sentence) for sentence in output_dict["prediction"]]
        return {**output_dict, "prediction": predictions}

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = self._metrics.read(self.training, reset)
        return {**metrics, **self.adversary.get_metrics(reset)} if self.adversary else metrics


def _regroup(sentences: Sequence[Sentence], predicates: Iterable[Predicate]) -> list[Sentence]:
    """The `sentences`, with their predicates replaced in order by these."""
    remaining = iter(predicates)
    return [
        replace(s, predicates=tuple(next(remaining) for _ in s.predicates)) if s.predicates else s
        for s in sentences
    ]


def _without_non_frames(sentence: Sentence) -> Sentence:
    kept = tuple(predicate for predicate in sentence.predicates or () if predicate.evokes)
    return replace(sentence, predicates=kept)
