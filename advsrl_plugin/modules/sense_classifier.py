"""Choosing a predicate's lemma and sense."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import replace

import torch
from allennlp.common import FromParams
from allennlp.data import Vocabulary
from torch import Tensor, nn

from advsrl_plugin.annotation import Predicate
from advsrl_plugin.lexicon import LemmaRule, LemmaRules, entry_of, lemma_of, sense_from, sense_label
from advsrl_plugin.modules import namespaces
from advsrl_plugin.modules.losses import IGNORE, summed_cross_entropy

# How much likelier, in nats, a rule must be before the unknown lemma it gives beats a known one.
_KNOWN_LEMMA_BONUS = 4.0


class SenseClassifier(nn.Module, FromParams):
    """Chooses a rule from a target's form to its lemma, and then a sense label.

    Neither names the lemma, so a verb that training never saw gets a lemma and a sense too. A known
    lemma takes one of its own senses, and each of those has weights of its own as well.
    """

    def __init__(
        self, vocab: Vocabulary, input_dim: int, hidden_dim: int = 300, dropout: float = 0.2
    ) -> None:
        super().__init__()
        self._lexicon = namespaces.lexicon(vocab)
        self._senses = namespaces.labels(vocab, namespaces.SENSES)
        self._sense_ids = {label: n for n, label in enumerate(self._senses)}
        self._pair_ids = {pair: n for n, pair in enumerate(self._lexicon.ambiguities(), 1)}
        entries = namespaces.labels(vocab, namespaces.LEMMA_RULES)
        self._rule_ids = {LemmaRule(*json.loads(entry)): n for n, entry in enumerate(entries)}
        self._rules = LemmaRules(self._rule_ids)

        self.hidden = nn.Sequential(
            nn.Linear(input_dim, hidden_dim), nn.ReLU(), nn.Dropout(dropout)
        )
        # A corpus may have no lemmas or no senses.
        self.rules = nn.Linear(hidden_dim, max(len(self._rule_ids), 1))
        self.labels = nn.Linear(hidden_dim, max(len(self._senses), 1))
        self.pairs = nn.Embedding.from_pretrained(
            torch.zeros(len(self._pair_ids) + 1, hidden_dim), freeze=False, padding_idx=0
        )

    def row_names(self) -> dict[str, Sequence[Hashable]]:
        return {"pairs.weight": [None, *self._pair_ids]}

    def forward(self, targets: Tensor) -> Tensor:
        """From each target's features to what `loss` and `choose` take."""
        return self.hidden(targets)

    def loss(self, hidden: Tensor, forms: Sequence[str], gold: Sequence[Predicate]) -> Tensor:
        lemmas = [entry_of(*pair) for pair in zip(gold, forms, strict=True)]
        rules, senses = [], []
        for form, lemma, predicate in zip(forms, lemmas, gold, strict=True):
            rule = LemmaRule.between(form, lemma) if lemma else None
            rules.append(self._rule_ids.get(rule, IGNORE) if rule else IGNORE)
            senses.append(self._sense_ids.get(sense_label(predicate) or "", IGNORE))
        rule_ids, sense_ids = torch.tensor([rules, senses], device=hidden.device)

        open_logits = self.labels(hidden)
        logits = self._narrow(open_logits, hidden, lemmas)
        unlisted = logits.gather(1, sense_ids.clamp(min=0).unsqueeze(1)).squeeze(1).isneginf()
        return (
            summed_cross_entropy(self.rules(hidden), rule_ids)
            + summed_cross_entropy(open_logits, sense_ids)
            + summed_cross_entropy(logits, sense_ids.masked_fill(unlisted, IGNORE))
        )

    def choose(
        self, hidden: Tensor, forms: Sequence[str], predicates: Sequence[Predicate]
    ) -> list[Predicate]:
        """The `predicates`, each with a sense, and with a lemma unless it came with one."""
        rule_scores = self.rules(hidden).detach().cpu().numpy()
        lemmas = [
            lemma_of(predicate) or self._best_lemma(form, scores)
            for predicate, form, scores in zip(predicates, forms, rule_scores, strict=True)
        ]
        best = self._narrow(self.labels(hidden), hidden, lemmas).argmax(dim=1).tolist()
        return [
            replace(
                p, lemma=lemma, sense=sense_from(lemma, self._senses[n]) if self._senses else None
            )
            for p, lemma, n in zip(predicates, lemmas, best, strict=True)
        ]

    def _narrow(self, logits: Tensor, hidden: Tensor, lemmas: Sequence[str | None]) -> Tensor:
        """The `logits` with each known lemma's own senses alone left in."""
        listed = [
            (row, self._sense_ids[label], self._pair_ids.get((lemma or "", label), 0))
            for row, lemma in enumerate(lemmas)
            for label in self._lexicon.senses(lemma)
        ]
        rows, labels, pairs = logits.new_tensor(listed, dtype=torch.long).view(-1, 3).unbind(1)
        own = (self.pairs(pairs) * hidden[rows]).sum(dim=1)
        barred = torch.zeros_like(logits).index_fill_(0, rows, -torch.inf)
        return logits + barred.index_put((rows, labels), own)

    def _best_lemma(self, form: str, scores: Sequence[float]) -> str | None:
        seen = [LemmaRule.between(form, lemma) for lemma in self._lexicon.forms.get(form, ())]
        rules = seen or self._rules.fitting(form)

        def score(rule: LemmaRule) -> float:
            known = rule.apply(form) in self._lexicon.lemmas
            return scores[self._rule_ids[rule]] + _KNOWN_LEMMA_BONUS * known

        if not rules:
            return form if self._rule_ids else None
        return max(rules, key=score).apply(form)
