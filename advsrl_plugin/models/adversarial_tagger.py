"""The one model: a semantic role labeller with an optional domain adversary."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.common.util import is_distributed
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask
from torch import Tensor, nn

from advsrl.annotation import Sentence
from advsrl.errors import one_of
from advsrl.formats import srl_jsonl
from advsrl.labelling.calibration import Calibration
from advsrl.labelling.interpreter import Interpreter
from advsrl.labelling.network import Scores
from advsrl.labelling.propositions import Propositions
from advsrl.labelling.settings import Decoding
from advsrl.labelling.tables import Tables
from advsrl.scoring import SCORERS
from advsrl_plugin.archives import open_model
from advsrl_plugin.data import namespaces
from advsrl_plugin.data.sentence_field import SentenceBatch
from advsrl_plugin.data.trees import RELATIONS, Tree
from advsrl_plugin.metrics.delta_sweep import DELTAS
from advsrl_plugin.metrics.tagger_metrics import TaggerMetrics, Validation
from advsrl_plugin.modules.adversary import DomainAdversary
from advsrl_plugin.modules.carry_over import carry_over
from advsrl_plugin.modules.conditioning import Conditioning
from advsrl_plugin.modules.domain_labels import DomainLabels
from advsrl_plugin.modules.frame_role_tagger import FrameRoleTagger
from advsrl_plugin.modules.head_words import HeadWordScorer
from advsrl_plugin.modules.predicate_detector import PredicateDetector, target_loss
from advsrl_plugin.modules.proposition_tensors import PropositionTensors
from advsrl_plugin.modules.role_tagger import RoleTagger
from advsrl_plugin.modules.scaffold import SyntaxScaffold
from advsrl_plugin.modules.sense_classifier import SenseClassifier

_TOKENS_IN_A_STEP = 20_000
"""The most that one sentence adds to a training step: 200 words with 100 predicates."""


class Scored(NamedTuple):
    """What the parts make of a group of propositions."""

    states: Tensor
    mask: Tensor
    roles: Tensor
    senses: Tensor | None
    heads: Tensor | None


@Model.register("adversarial_tagger")
class AdversarialTagger(Model):
    """Labels the predicates of whole sentences. Bracketed parts are optional:

        tokens -> embedder -> [sentence_encoder] -+-> [detector]                once a sentence
                                                  '-> conditioning -> encoder -+-> roles
                                                                               +-> [senses]
                                                                               +-> [head words]
                                                                               +-> [scaffold]
                                                                               '-> [adversary]

    # Parameters

    task : `spans`, `dependencies` or `frames`, which decides how predictions are scored.
    domains : Where the adversary's labels come from: `clusters`, `gold` or `source_target`.
    scaffold : Left out unless the vocabulary has `syntax`, and the training data has trees.
    head_words : Finds each argument's head, if the training data has heads or dependency trees.
    dropout : On the words' features, after the embedder and the sentence encoder.
    deltas : Where validation and `allennlp evaluate` sample the precision/recall curve.
    pretrained_file : A trained model to take the weights from. The vocabulary `extends` it.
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
        head_words: bool = False,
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
        self.head_words = None
        if head_words and namespaces.lexicon(vocab).has_head_words:
            self.head_words = HeadWordScorer(word_dim, state_dim)
        if initializer:
            initializer(self)
        if pretrained_file:
            carry_over(open_model(pretrained_file).model, self)
            self.roles.calibration.inherited.fill_(1)
        self.task = one_of(task, SCORERS, "task")
        sweep = DELTAS if deltas is None else deltas
        self.metrics = TaggerMetrics(SCORERS[task], sweep, bool(detector), bool(senses))

    def forward(self, tokens: TextFieldTensors, annotation: SentenceBatch) -> dict[str, Any]:
        """The `loss` on what is annotated; outside training, also each sentence's `prediction`."""
        gold = annotation.sentences
        words, target_logits = self.encode(tokens)
        trees = [Tree.of(sentence) for sentence in gold] if self.scaffold and self.training else []
        losses = self._sentence_losses(words, target_logits, gold, trees)
        sentences = self._with_predicates(gold, target_logits)
        validation = None if self.training else self._validation(gold, sentences, target_logits)

        groups = self._groups(sentences)
        for rows in groups:
            scored = self.score(words, rows)
            for name, loss in self._proposition_losses(scored, rows, trees).items():
                losses[name] = losses[name] + loss / len(groups)
            if self.adversary:
                losses["domain_loss"] += self._domain_loss(scored, rows, tokens, gold) / len(groups)
            if validation:
                validation.add(self.on_host(scored), rows)

        self.metrics.add_losses(losses)
        if validation:
            return {"loss": sum(losses.values()), "prediction": self.metrics.update(validation)}
        return {"loss": sum(losses.values()) + self._zero_from_every_head()}

    def encode(self, tokens: TextFieldTensors, detect: bool = True) -> tuple[Tensor, Tensor | None]:
        """The words' features (sentences, tokens, width), and any logits of the detector."""
        return self.encode_embedded(self.embedder(tokens), get_text_field_mask(tokens), detect)

    def encode_embedded(
        self, words: Tensor, mask: Tensor, detect: bool = True
    ) -> tuple[Tensor, Tensor | None]:
        words = self.dropout(words)
        if self.sentence_encoder:
            words = self.dropout(self.sentence_encoder(words, mask))
        return words, self.detector(words, mask) if self.detector and detect else None

    def score(self, words: Tensor, rows: Propositions) -> Scored:
        is_target_text = [sentence.is_target_text for sentence in rows.sentences]
        return self.score_tensors(words, PropositionTensors.of(rows, words), is_target_text)

    def score_tensors(
        self, words: Tensor, rows: PropositionTensors, is_target_text: Sequence[bool] = ()
    ) -> Scored:
        inputs = self.conditioning.of_sentences(words, rows)
        states = self.encoder(inputs, rows.mask)
        roles, senses, heads = self.roles(inputs, states, rows.mask, is_target_text), None, None
        if self.senses:
            senses = self.senses(torch.cat([rows.target_words(words), rows.at_target(states)], 1))
        if self.head_words:
            heads = self.head_words(rows.copies(self.head_words.word(words)), states)
        return Scored(states, rows.mask, roles, senses, heads)

    def outputs(self, scored: Scored) -> dict[str, Tensor]:
        """Under their names in `Scores`. For frames, `tags` still has to wait for the frame."""
        outputs = {"tags": scored.roles} | ({} if scored.heads is None else {"heads": scored.heads})
        if self.senses and scored.senses is not None:
            outputs |= self.senses.scores(scored.senses)
        return outputs

    @torch.no_grad()
    def on_host(self, scored: Scored) -> Scores:
        """The scores leave the device in one copy."""
        outputs, arrays = self.outputs(scored), dict[str, Any]()
        if isinstance(self.roles, FrameRoleTagger):
            arrays["tags"] = self.roles.given_frames(outputs.pop("tags"))
        flat = torch.cat([t.flatten() for t in outputs.values()]).float().numpy(force=True)
        ends = np.cumsum([tensor.numel() for tensor in outputs.values()])
        for (name, tensor), part in zip(outputs.items(), np.split(flat, ends[:-1]), strict=True):
            arrays[name] = part.reshape(tensor.shape)
        return Scores(**arrays)

    @cached_property
    def interpreter(self) -> Interpreter:
        tables = Tables(
            task="frames" if isinstance(self.roles, FrameRoleTagger) else self.task,
            lexicon=namespaces.lexicon(self.vocab),
            tags=self.roles.tags,
            lemma_rules=namespaces.lemma_rules(self.vocab),
            sense_labels=namespaces.labels(self.vocab, namespaces.SENSES),
            has_detector=self.detector is not None,
            crf=self.roles.crf,
        )
        return Interpreter(tables)

    def decoding(self) -> Decoding:
        """The settings that the config gives, and those that training has chosen so far."""
        return Decoding(
            self.roles.delta.item(),
            self.roles.min_confidence,
            self.roles.constraints,
            self.roles.calibration.read(),
            self.detector.calibration.read() if self.detector else Calibration(),
            self.roles.calibration.was_fitted(),
        )

    def calibrate(self) -> None:
        """Fits the confidences to the validation that has just ended."""
        self.roles.calibration.correct(self.metrics.argument_reliability.take_correction())
        if self.detector:
            self.detector.calibration.correct(self.metrics.predicate_reliability.take_correction())

    def discriminator_loss(self, tokens: TextFieldTensors, annotation: SentenceBatch) -> Tensor:
        """The domain loss on fixed features, for the adversary's own step."""
        gold = annotation.sentences
        with torch.no_grad():
            words, target_logits = self.encode(tokens)
            if not (groups := self._groups(self._with_predicates(gold, target_logits))):
                return words.new_zeros(())
            scored = self.score(words, groups[0])
        return self._domain_loss(scored, groups[0], tokens, gold)

    def _with_predicates(self, gold: list[Sentence], logits: Tensor | None) -> list[Sentence]:
        """With the predicates to encode. Training has a use for no other unlabelled sentence than
        the adversary's target text.
        """
        if self.training:
            gold = [
                s if s.is_labelled or (self.adversary and s.is_target_text) else _bare(s)
                for s in gold
            ]
        if all(sentence.predicates is not None for sentence in gold):
            return gold
        if not self.detector:
            if any(s.predicates is None and s.is_target_text for s in gold):
                raise ConfigurationError("Target text that marks no predicates needs a detector.")
            return gold
        found = self.interpreter.targets(gold, _as_array(logits), self.decoding())
        return [
            replace(sentence, predicates=targets) if sentence.predicates is None else sentence
            for sentence, targets in zip(gold, found, strict=True)
        ]

    def _validation(
        self, gold: list[Sentence], sentences: list[Sentence], logits: Tensor | None
    ) -> Validation:
        decoding = self.decoding()
        found = self.interpreter.targets(gold, _as_array(logits), decoding) if self.detector else []
        sweep = [decoding.overridden(delta) for delta in self.metrics.sweep.deltas]
        return Validation(self.interpreter, [decoding, *sweep], gold, sentences, found)

    def _groups(self, sentences: Sequence[Sentence]) -> list[Propositions]:
        """Of a sentence too large for one step, training takes a random part each time."""
        largest = max(len(s.words) * len(s.predicates or ()) for s in sentences)
        if self.training and largest <= _TOKENS_IN_A_STEP:
            return list(Propositions.split(sentences))
        groups = list(Propositions.split(sentences, _TOKENS_IN_A_STEP))
        return [groups[torch.randint(len(groups), ())]] if self.training else groups

    def _sentence_losses(
        self, words: Tensor, logits: Tensor | None, gold: list[Sentence], trees: list[Tree | None]
    ) -> dict[str, Tensor]:
        losses: dict[str, Tensor] = defaultdict(lambda: words.new_zeros(()))
        losses["tag_loss"] = 0 * words[0, 0].sum()  # a batch may have no predicate at all
        losses["predicate_loss"] += 0 if logits is None else target_loss(logits, gold)
        if self.scaffold and trees:
            losses["syntax_loss"] = self.scaffold.word_loss(words, trees)
        return losses

    def _proposition_losses(
        self, scored: Scored, rows: Propositions, trees: list[Tree | None]
    ) -> dict[str, Tensor]:
        losses = {"tag_loss": self.roles.loss(scored.roles, rows)}
        if self.senses and scored.senses is not None:
            losses["sense_loss"] = self.senses.loss(scored.senses, rows)
        if self.head_words and scored.heads is not None:
            losses["head_loss"] = self.head_words.loss(scored.heads, rows)
        if self.scaffold and trees:
            positions = [predicate.position for predicate in rows.predicates]
            of_rows = [trees[n] for n in rows.sentence_ids]
            losses["syntax_loss"] = self.scaffold.predicate_loss(scored.states, of_rows, positions)
        return losses

    def _domain_loss(
        self, scored: Scored, rows: Propositions, tokens: TextFieldTensors, gold: list[Sentence]
    ) -> Tensor:
        assert self.adversary is not None
        assert self._domains is not None
        domains = self._domains(tokens, gold).to(scored.states.device)
        ids = rows.sentence_ids
        return self.adversary(scored.states, scored.mask, domains[ids], ids)

    def _zero_from_every_head(self) -> Tensor | int:
        """Distributed training waits for each weight's gradient, used by the batch or not."""
        if not is_distributed():
            return 0
        weights = (w for name, w in self.named_parameters() if not name.startswith("embedder."))
        return sum(0 * weight.sum() for weight in weights)

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        predictions = [srl_jsonl.to_json(sentence) for sentence in output_dict["prediction"]]
        return {**output_dict, "prediction": predictions}

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = self.metrics.read(self.training, reset)
        return {**metrics, **self.adversary.get_metrics(reset)} if self.adversary else metrics


def _bare(sentence: Sentence) -> Sentence:
    return replace(sentence, predicates=())


def _as_array(tensor: Tensor | None) -> np.ndarray | None:
    return None if tensor is None else tensor.float().numpy(force=True)
