"""From a network's scores to predicates. Validation and every `Labeller` share this."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from advsrl.annotation import Predicate, Sentence
from advsrl.labelling.arguments import ArgumentDecoder, FoundSpan
from advsrl.labelling.network import Scores
from advsrl.labelling.propositions import Propositions
from advsrl.labelling.senses import SenseChooser, SenseInventory
from advsrl.labelling.settings import Decoding
from advsrl.labelling.tables import Tables
from advsrl.labelling.targets import Found, ListedTargets, tagged_targets
from advsrl.lexicon import words_after_target


class Interpreter:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        inventory = SenseInventory(tables.lexicon, tables.lemma_rules, tables.sense_labels)
        self._senses = SenseChooser(inventory)
        self._arguments = ArgumentDecoder(tables)
        self._listed_targets = ListedTargets(tables.lexicon)

    def __reduce__(self) -> tuple:
        return Interpreter, (self.tables,)  # its caches cannot be copied

    def targets(
        self, batch: Sequence[Sentence], logits: np.ndarray | None, decoding: Decoding
    ) -> Found:
        """By the detector's `logits`, or by the lexicon for a model that has none."""
        if logits is None:
            return [self._listed_targets(sentence.words) for sentence in batch]
        lengths = [len(sentence.words) for sentence in batch]
        return tagged_targets(logits, lengths, decoding.predicate_calibration)

    def predicates(
        self, scores: Scores, rows: Propositions, decodings: Sequence[Decoding]
    ) -> list[list[Predicate]]:
        """For each of the `decodings`, the predicates of `rows` with senses and arguments."""
        bare = [self._with_sense(scores, rows, row) for row in range(len(rows.predicates))]
        log_probabilities = self._arguments.log_probabilities(scores, rows, bare)
        done: dict[tuple, Predicate] = {}  # most rows are the same for most deltas
        labelled = []
        for decoding in decodings:
            spans = self._arguments.spans(log_probabilities, rows, decoding)
            keys = [(row, found, decoding.min_confidence) for row, found in enumerate(spans)]
            for key in keys:
                if key not in done:
                    done[key] = self._with_arguments(bare[key[0]], scores, rows, *key)
            labelled.append([done[key] for key in keys])
        return labelled

    def _with_sense(
        self, scores: Scores, rows: Propositions, row: int, particle: str = ""
    ) -> Predicate:
        """A corpus gives the target and the lemma. All else that it says is for scoring."""
        given, words = rows.predicates[row], rows.sentences[row].words
        lemma, sense, kind = self._senses(scores, row, rows.forms[row], given, particle, words)
        confidence = 1.0 if given.confidence is None else given.confidence
        return Predicate(given.target, lemma, sense, confidence=confidence, kind=kind)

    def _with_arguments(
        self,
        bare: Predicate,
        scores: Scores,
        rows: Propositions,
        row: int,
        spans: Sequence[FoundSpan],
        min_confidence: float,
    ) -> Predicate:
        heads = None if scores.heads is None else scores.heads[row]
        parts = self._arguments.parts(bare, spans, rows.starts.item(row), heads, min_confidence)
        predicate = Predicate.from_parts(
            bare.target, bare.lemma, bare.sense, parts, bare.confidence, bare.kind
        )
        if predicate.verb is None:
            return predicate
        if not self.tables.lexicon.has_verb_spans:
            return replace(predicate, verb=None)
        # The tags have found a particle, which may make it another verb: "tip off".
        particle = words_after_target(rows.sentences[row], predicate)
        phrasal = self._with_sense(scores, rows, row, particle)
        return replace(phrasal, arguments=predicate.arguments, verb=predicate.verb)


def regrouped(sentences: Sequence[Sentence], predicates: Iterable[Predicate]) -> list[Sentence]:
    """The `sentences`, with their predicates replaced in order by these."""
    remaining = iter(predicates)
    return [
        replace(s, predicates=tuple(next(remaining) for _ in s.predicates)) if s.predicates else s
        for s in sentences
    ]
