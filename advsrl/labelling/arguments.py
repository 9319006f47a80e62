"""From a proposition's tag scores to its arguments."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise

import numpy as np

from advsrl.annotation import VERB_ROLES, Argument, Predicate
from advsrl.bio import JOINER
from advsrl.decoding import ConstrainedDecoder, log_softmax
from advsrl.decoding.forward_backward import marginals
from advsrl.decoding.transitions import BioTransitions
from advsrl.labelling.network import Scores
from advsrl.labelling.propositions import Propositions
from advsrl.labelling.settings import Decoding
from advsrl.labelling.tables import Tables
from advsrl.labelling.tag_sets import FrameTagSets, TagSets
from advsrl.roles import base_role

type FoundSpan = tuple[int, int, int, float]
"""A tag's id, a start, an end and a confidence."""


class ArgumentDecoder:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._tag_sets = TagSets(tables.tags)
        if tables.task == "frames":
            self._tag_sets = FrameTagSets(tables.tags, tables.lexicon)
        tags = self._tag_sets.decoded
        self._bio = BioTransitions(tags)
        self._decoder = cache(partial(ConstrainedDecoder, tags))
        self._is_no_verb = np.array([tag[2:] not in VERB_ROLES for tag in tags])

    def log_probabilities(
        self, scores: Scores, rows: Propositions, predicates: Sequence[Predicate]
    ) -> np.ndarray:
        """Of each tag at each token. `predicates` have their frames, if that is the task."""
        if callable(scores.tags):
            assert isinstance(self._tag_sets, FrameTagSets)
            logits = scores.tags(self._tag_sets.frame_ids(predicates))
        else:
            logits = scores.tags.copy()
        if not self._tables.lexicon.has_arguments_on_targets:
            # No training target lies in an argument, so each must lie in its `V`.
            at_target = np.arange(len(logits)), rows.targets.argmax(axis=1)
            logits[at_target] = np.where(self._is_no_verb, -np.inf, logits[at_target])
        if not self._tables.crf:
            return log_softmax(logits)
        probabilities = marginals(logits, rows.mask, self._bio)[0]
        # Only what is barred is impossible, however small a marginal.
        floored = np.log(np.maximum(probabilities, np.finfo(logits.dtype).tiny))
        floored[np.isneginf(logits)] = -np.inf
        return floored

    def spans(
        self, log_probabilities: np.ndarray, rows: Propositions, decoding: Decoding
    ) -> list[tuple[FoundSpan, ...]]:
        """Each row's spans, counted from the row's first token."""
        spans = self._decoder(decoding.constraints).spans(
            log_probabilities, rows.mask, decoding.delta
        )
        confidences = decoding.argument_calibration(spans.probabilities)
        columns = (spans.tags, spans.starts, spans.ends, confidences)
        found = tuple(zip(*(column.tolist() for column in columns), strict=True))
        bounds = spans.rows.searchsorted(np.arange(len(log_probabilities) + 1)).tolist()
        return [found[first:last] for first, last in pairwise(bounds)]

    def parts(
        self,
        predicate: Predicate,
        spans: Sequence[FoundSpan],
        first_word: int,
        head_scores: np.ndarray | None,
        min_confidence: float,
    ) -> list[Argument]:
        """The arguments and the verb's parts, without the unlikely arguments.

        An argument is kept if a continuation (`C-`) or a reference (`R-`) to it is kept, so that
        the constraints still hold.
        """
        tags = self._tag_sets.of(predicate).tags
        found = [(role, *span[1:]) for span in spans for role in tags[span[0]][2:].split(JOINER)]
        likely = [role for role, _, _, confidence in found if confidence >= min_confidence]
        needed = {*VERB_ROLES, *(base_role(role) for role in likely if base_role(role) != role)}
        parts = []
        for role, start, end, confidence in found:
            if confidence >= min_confidence or role in needed:
                head = None
                if head_scores is not None:
                    head = first_word + start + int(head_scores[start:end].argmax())
                parts.append(Argument(role, first_word + start, first_word + end, confidence, head))
        return parts
