"""Scoring a predicate's lemma, sense and kind."""

from collections.abc import Hashable, Sequence

import torch
from allennlp.common import FromParams
from allennlp.data import Vocabulary
from torch import Tensor, nn

from advsrl.annotation import WORD_CLASSES
from advsrl.labelling.propositions import Propositions
from advsrl.labelling.senses import SenseInventory
from advsrl.lexicon import LemmaRule, entry_of, sense_label, stem_of, word_class_of
from advsrl_plugin.data import namespaces
from advsrl_plugin.modules.losses import IGNORE, summed_cross_entropy

_CLASS_IDS: dict[str | None, int] = {name: n for n, name in enumerate(WORD_CLASSES)}


class SenseClassifier(nn.Module, FromParams):
    """Scores the rules from a target's form to its lemma, and the sense labels, such as `.01`.

    Each sense of an ambiguous lemma also has weights of its own. With `kinds` it scores the
    predicate's word class too, if the training data has kinds or parts of speech.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        input_dim: int,
        hidden_dim: int = 300,
        dropout: float = 0.2,
        kinds: bool = False,
    ) -> None:
        super().__init__()
        labels = namespaces.labels(vocab, namespaces.SENSES)
        self._ids = SenseInventory(namespaces.lexicon(vocab), namespaces.lemma_rules(vocab), labels)
        self.hidden = nn.Sequential(
            nn.Linear(input_dim, hidden_dim), nn.ReLU(), nn.Dropout(dropout)
        )
        # A corpus may have no lemmas or no senses.
        self.rules = nn.Linear(hidden_dim, max(len(self._ids.rule_ids), 1))
        self.labels = nn.Linear(hidden_dim, max(len(labels), 1))
        self.pairs = nn.Embedding.from_pretrained(
            torch.zeros(len(self._ids.pair_ids) + 1, hidden_dim), freeze=False, padding_idx=0
        )
        has_kinds = kinds and self._ids.lexicon.kinds
        self.kinds = nn.Linear(hidden_dim, len(WORD_CLASSES)) if has_kinds else None

    def row_names(self) -> dict[str, Sequence[Hashable]]:
        return {"pairs.weight": [None, *self._ids.pair_ids]}

    def forward(self, targets: Tensor) -> Tensor:
        """From each target's features to what `loss` and `scores` take."""
        return self.hidden(targets)

    def scores(self, hidden: Tensor) -> dict[str, Tensor]:
        """Under their names in `Scores`."""
        return {
            "lemma_rules": self.rules(hidden),
            "sense_labels": self.labels(hidden),
            "sense_pairs": hidden @ self.pairs.weight.t(),
            **({"kinds": self.kinds(hidden)} if self.kinds else {}),
        }

    def loss(self, hidden: Tensor, rows: Propositions) -> Tensor:
        lemmas, gold = [], []
        for sentence, predicate, form in zip(
            rows.sentences, rows.predicates, rows.forms, strict=True
        ):
            lemmas.append(entry_of(predicate, form))
            stem = stem_of(sentence, predicate, form)
            rule = self._ids.rule_ids.get(LemmaRule.between(form, stem), IGNORE) if stem else IGNORE
            label = self._ids.label_ids.get(sense_label(predicate) or "", IGNORE)
            word_class = None if sentence.is_target_text else word_class_of(sentence, predicate)
            gold.append((rule, label, _CLASS_IDS.get(word_class, IGNORE)))
        rules, labels, classes = torch.tensor(gold, device=hidden.device).unbind(1)

        open_logits = self.labels(hidden)
        logits = self._narrow(open_logits, hidden, lemmas)
        unlisted = logits.gather(1, labels.clamp(min=0).unsqueeze(1)).squeeze(1).isneginf()
        return (
            summed_cross_entropy(self.rules(hidden), rules)
            + summed_cross_entropy(open_logits, labels)
            + summed_cross_entropy(logits, labels.masked_fill(unlisted, IGNORE))
            + (summed_cross_entropy(self.kinds(hidden), classes) if self.kinds else 0)
        )

    def _narrow(self, logits: Tensor, hidden: Tensor, lemmas: Sequence[str | None]) -> Tensor:
        """The `logits` with each known lemma's own senses alone left in."""
        listed = [
            (row, *ids) for row, lemma in enumerate(lemmas) for ids in self._ids.senses(lemma)
        ]
        rows, labels, pairs = logits.new_tensor(listed, dtype=torch.long).view(-1, 3).unbind(1)
        pair_scores = (self.pairs(pairs) * hidden[rows]).sum(dim=1)
        barred = torch.zeros_like(logits).index_fill_(0, rows, -torch.inf)
        return logits + barred.index_put((rows, labels), pair_scores)
