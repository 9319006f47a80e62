"""allennlp-models' side of each comparison."""

from collections.abc import Callable
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.util import lazy_groups_of
from allennlp.data import Instance, Token, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.data.samplers import BucketBatchSampler
from allennlp.models import Model
from allennlp.training import GradientDescentTrainer
from allennlp_models.structured_prediction import SrlReader

from advsrl.bio import to_tags
from advsrl_plugin import Sentence
from benchmarks.harness import epoch


class PeerReader(SrlReader):
    """The peer's own instances, one for each predicate, made from sentences in memory."""

    def _read(self, sentences: list[Sentence], labelled: bool = True) -> list[Instance]:
        return [
            self.text_to_instance(
                [Token(word) for word in sentence.words],
                [int(n == predicate.position) for n in range(len(sentence.words))],
                to_tags(predicate, len(sentence.words)) if labelled else None,
            )
            for sentence in sentences
            for predicate in sentence.predicates or ()
        ]


def peer_jobs(
    config: dict[str, Any], sentences: list[Sentence], tags: list[str]
) -> tuple[Callable, Callable]:
    """Training and prediction at the peer's best: sorted batches, no perl, no spaCy."""
    reader = PeerReader(bert_model_name=config.get("bert_model"))
    sampler = BucketBatchSampler(batch_size=32, sorting_keys=["tokens"])
    loader = MultiProcessDataLoader(reader, sentences, batch_sampler=sampler, quiet=True)
    vocab = Vocabulary.from_instances(loader.iter_instances(), tokens_to_add={"labels": tags})
    loader.index_with(vocab)
    without_perl = {"srl_eval_path": None, "ignore_span_metric": True}
    model = Model.from_params(Params(config | without_perl), vocab=vocab)
    optimizer = torch.optim.Adam(model.parameters())
    trainer = GradientDescentTrainer(
        model, optimizer, loader, grad_norm=1.0, enable_default_callbacks=False
    )

    def predict_all() -> None:
        instances = reader._read(sorted(sentences, key=lambda s: len(s.words)), labelled=False)
        for batch in lazy_groups_of(instances, 32 if "bert_model" in config else 128):
            model.eval().forward_on_instances(batch)

    return epoch(trainer), predict_all
