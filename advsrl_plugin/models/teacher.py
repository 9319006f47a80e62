"""A running average of a tagger, which teaches it on target text (Tarvainen and Valpola 2017)."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import torch
from allennlp.data import TextFieldTensors
from torch import Tensor

from advsrl_plugin.annotation import TARGET_DOMAIN, Sentence, tokens_of
from advsrl_plugin.models.propositions import Propositions

if TYPE_CHECKING:
    from advsrl_plugin.models.adversarial_tagger import AdversarialTagger


class Lesson(NamedTuple):
    """A batch as the student is to see it."""

    tokens: TextFieldTensors
    sentences: list[Sentence]
    loss: Callable[[Tensor, Propositions], Tensor] | None = None
    """From the student's role scores for some of the batch's propositions."""


class Teacher:
    """It reads each target sentence whole. The student must give the same roles with words hidden.

    The `mean_teacher` callback has the parameters, and decides when to `follow`.
    """

    def __init__(
        self, student: AdversarialTagger, weight: float, temperature: float, hidden_share: float
    ) -> None:
        self._student = student
        self._weight, self._temperature, self._hidden_share = weight, temperature, hidden_share
        self.mean: AdversarialTagger | None = None

    @torch.no_grad()
    def follow(self, rate: float) -> None:
        """Moves the mean this share of the way to the student. The first time, all the way."""
        student = self._student
        if self.mean is None:
            fixed = (weight for weight in student.parameters() if not weight.requires_grad)
            shared = {id(part): part for part in (self, student.vocab, *fixed)}
            self.mean = deepcopy(student, shared).eval()
        for own, latest in zip(self.mean.parameters(), student.parameters(), strict=True):
            if own is not latest:
                own.lerp_(latest, rate)

    def prepare(self, tokens: TextFieldTensors, sentences: list[Sentence]) -> Lesson:
        target = [n for n, sentence in enumerate(sentences) if sentence.domain == TARGET_DOMAIN]
        source = [n for n, sentence in enumerate(sentences) if sentence.domain != TARGET_DOMAIN]
        if not (target and source) or (self.mean is None and self._student.adversary):
            return Lesson(tokens, sentences)
        if self.mean is None:
            return Lesson(_rows(tokens, source), [sentences[n] for n in source])

        with torch.no_grad():
            words, mask = self.mean.encode_words(_rows(tokens, target))
            marked = self.mean.find_predicates(words, mask, [sentences[n] for n in target])[0]
        sentences = list(sentences)
        hidden = mask.new_zeros(len(sentences), mask.size(1))
        hidden[target] = mask & (torch.rand_like(words[:, :, 0]) < self._hidden_share)
        for n, sentence in zip(target, marked, strict=True):
            sentences[n] = sentence
            targets = (span for predicate in sentence.predicates or () for span in predicate.target)
            hidden[n, tokens_of(targets)] = False
        places = {n: place for place, n in enumerate(target)}
        loss = partial(self._loss, words, mask, marked, places)
        return Lesson(self._hide(tokens, hidden), sentences, loss)

    def _hide(self, tokens: TextFieldTensors, hidden: Tensor) -> TextFieldTensors:
        """Each embedder that has a method `hide` says how. The others see every word."""
        embedders: Any = self._student.embedder._token_embedders
        return {
            name: embedders[name].hide(hidden, **own) if hasattr(embedders[name], "hide") else own
            for name, own in tokens.items()
        }

    def _loss(
        self,
        words: Tensor,
        mask: Tensor,
        target: Sequence[Sentence],
        places: dict[int, int],
        scores: Tensor,
        propositions: Propositions,
    ) -> Tensor:
        """`places` maps the batch's rows to those of `target`, and of its `words` and `mask`."""
        assert self.mean is not None
        ids = propositions.sentence_ids.tolist()
        rows = [row for row, n in enumerate(ids) if n in places]
        if not rows:
            return scores.new_zeros(())
        own = Propositions(
            [(places[ids[r]], propositions.predicates[r]) for r in rows], target, mask
        )
        with torch.no_grad():
            scored = self.mean.score(words, own)
            predicates = own.predicates
            if self.mean.task == "frames":  # which roles there are depends on the frame
                predicates = self.mean.with_senses(scored)
            wanted = self.mean.roles.marginals(scored.roles, own, predicates, self._temperature)
        scores = scores[rows, : own.mask.size(1)]
        total = self._student.roles.imitation_loss(scores, own, predicates, wanted)
        # Labelled propositions share a loss of weight 1, but a batch may have few or none of them.
        return self._weight * total / max(len(ids) - len(rows), len(rows) / 4)


def _rows(tokens: TextFieldTensors, rows: list[int]) -> TextFieldTensors:
    return {name: {key: t[rows] for key, t in own.items()} for name, own in tokens.items()}
