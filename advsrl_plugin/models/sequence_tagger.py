"""The adversary on a task without predicates, such as named entities."""

from collections import Counter
from typing import Any

from allennlp.common import Lazy
from allennlp.common.checks import check_dimensions_match
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.data.dataset_readers.dataset_utils import span_utils
from allennlp.models import Model
from allennlp.modules import ConditionalRandomField, Seq2SeqEncoder, TextFieldEmbedder
from allennlp.modules.conditional_random_field.conditional_random_field import allowed_transitions
from allennlp.nn.util import get_text_field_mask
from torch import Tensor, nn

from advsrl.scoring.counts import Counts
from advsrl_plugin.data.indexers.clusters import centroids, cluster_labels
from advsrl_plugin.modules.adversary import DomainAdversary
from advsrl_plugin.modules.tally import read_tally


@Model.register("adversarial_sequence_tagger")
class AdversarialSequenceTagger(Model):
    """A CRF tagger on the `tokens`, `tags` and `metadata` of stock readers, such as `conll2003`.

    # Parameters

    label_encoding : `BIO`, `BIOUL`, `IOB1` or `BMES`. It constrains decoding, and defines spans.
    adversary : Its domains are the clusters of a `domain_cluster` indexer.
    """

    default_predictor = "sentence_tagger"

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TextFieldEmbedder,
        encoder: Seq2SeqEncoder,
        label_encoding: str = "BIO",
        adversary: Lazy[DomainAdversary] | None = None,
        dropout: float = 0.0,
        label_namespace: str = "labels",
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        width = encoder.get_output_dim()
        check_dimensions_match(
            embedder.get_output_dim(), encoder.get_input_dim(), "words", "encoder"
        )
        self.embedder, self.encoder, self.dropout = embedder, encoder, nn.Dropout(dropout)
        self._tags = vocab.get_index_to_token_vocabulary(label_namespace)
        self.output = nn.Linear(width, len(self._tags))
        allowed = allowed_transitions(label_encoding, self._tags)
        self.crf = ConditionalRandomField(len(self._tags), allowed)
        self.adversary = None
        if adversary:
            self.adversary = adversary.construct(input_dim=width, num_domains=len(centroids(vocab)))
        # The stock span metric refuses distributed training.
        self._spans_of = getattr(span_utils, f"{label_encoding.lower()}_tags_to_spans")
        self._tally: Counter[str] = Counter()

    def forward(  # type: ignore[override]
        self,
        tokens: TextFieldTensors,
        tags: Tensor | None = None,
        metadata: list[dict[str, Any]] | None = None,
        **unused_fields: Any,
    ) -> dict[str, Any]:
        """The `loss` if there are `tags`; outside training, also the predicted `tags`."""
        mask = get_text_field_mask(tokens)
        states = self.encoder(self.dropout(self.embedder(tokens)), mask)
        logits = self.output(self.dropout(states))
        output: dict[str, Any] = (
            {"words": [about["words"] for about in metadata]} if metadata else {}
        )
        if tags is not None:
            output["loss"] = -self.crf(logits, tags, mask) / len(mask)  # summed over tokens
            if self.adversary:
                output["loss"] += self.adversary(states, mask, cluster_labels(tokens))
        if not self.training:
            paths: list[Any] = [path for path, _ in self.crf.viterbi_tags(logits, mask)]
            output["tags"] = [[self._tags[tag] for tag in path] for path in paths]
            if tags is not None:
                for found, gold in zip(output["tags"], tags.tolist(), strict=True):
                    self._count(found, [self._tags[tag] for tag in gold[: len(found)]])
        return output

    def _count(self, *sides: list[str]) -> None:
        found, gold = (set(self._spans_of(tags)) for tags in sides)
        self._tally.update(
            correct=len(found & gold), excess=len(found - gold), missed=len(gold - found)
        )

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = self.adversary.get_metrics(reset) if self.adversary else {}
        if not self.training:
            metrics |= Counts(**read_tally(self._tally, reset)).scores()
        return metrics
