"""Propositions a second for `he2017_adv`, and for allennlp-models' `srl` of the same size."""

import cProfile
import pstats
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from allennlp.common import Params
from allennlp.common.util import lazy_groups_of
from allennlp.data import Instance, Token, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.data.samplers import BucketBatchSampler
from allennlp.models import Model, load_archive
from allennlp.training import GradientDescentTrainer
from allennlp_models.structured_prediction import SrlReader

from advsrl_plugin import ConstrainedSrlPredictor, Sentence
from advsrl_plugin.bio import to_tags
from advsrl_plugin.modules.precision import has_fast_bfloat16
from benchmarks.harness import (
    arguments,
    describe,
    epoch,
    predict,
    prepare,
    race,
    report,
    sample,
    warm_up,
)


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


def peer_jobs(sentences: list[Sentence], tags: list[str]) -> tuple[Callable, Callable]:
    """Training and prediction at the peer's best: sorted batches, no perl, no spaCy."""
    reader = PeerReader()
    sampler = BucketBatchSampler(batch_size=32, sorting_keys=["tokens"])
    loader = MultiProcessDataLoader(reader, sentences, batch_sampler=sampler, quiet=True)
    vocab = Vocabulary.from_instances(loader.iter_instances(), tokens_to_add={"labels": tags})
    loader.index_with(vocab)
    config = {
        "type": "srl",
        "text_field_embedder": {"token_embedders": {"tokens": {"embedding_dim": 200}}},
        "binary_feature_dim": 100,
        "encoder": {
            "type": "alternating_lstm",
            "input_size": 300,
            "hidden_size": 300,
            "num_layers": 8,
            "recurrent_dropout_probability": 0.1,
        },
        "srl_eval_path": None,
        "ignore_span_metric": True,
    }
    model = Model.from_params(Params(config), vocab=vocab)
    optimizer = torch.optim.Adam(model.parameters())
    trainer = GradientDescentTrainer(
        model, optimizer, loader, grad_norm=1.0, enable_default_callbacks=False
    )

    def predict_all() -> None:
        instances = reader._read(sorted(sentences, key=lambda s: len(s.words)), labelled=False)
        for batch in lazy_groups_of(instances, 128):
            model.eval().forward_on_instances(batch)

    return epoch(trainer), predict_all


def decoding_share(job: Callable[[], object]) -> float:
    """The decoder's share of the job. Profiling slows Python, so this errs on the high side."""
    with cProfile.Profile() as profile:
        job()
    stats = pstats.Stats(profile)
    calls = stats.stats.items()  # type: ignore[attr-defined]
    spent = (t for (file, _, name), (*_, t, _) in calls if name == "decode" and "decoder" in file)
    return sum(spent) / stats.total_tt  # type: ignore[attr-defined]


def main() -> None:
    parser = arguments(__doc__, "conll2005")
    parser.add_argument("--archive", help="a trained he2017_adv, to predict with")
    args = parser.parse_args()
    sentences = sample(args.data, "conll2005", args.propositions)

    training, prediction = {}, {}
    fast = has_fast_bfloat16(torch.device("cpu"))
    with tempfile.TemporaryDirectory() as folder:
        for precision in ["float32", "bfloat16"] if fast else ["float32"]:
            setting = f'{{precision: "{precision}"}}'
            extra = f"{{model+: {{encoder+: {setting}, detector+: {{encoder+: {setting}}}}}}}"
            ours = prepare(Path(folder), "he2017_adv", sentences, extra)
            model, reader = ours.model, ours.trainer.data_loader.reader
            if args.archive:
                archive = load_archive(
                    args.archive, overrides={"model.encoder.precision": precision}
                )
                model, reader = archive.model, archive.dataset_reader
            else:
                warm_up(ours.trainer)
            name = f"he2017_adv, {precision}"
            training[name] = epoch(ours.trainer)
            prediction[name] = partial(predict, ConstrainedSrlPredictor(model, reader), sentences)
        peer_training, peer_prediction = peer_jobs(sentences, model.roles.tags)
        trained = race({"srl, alternating_lstm": peer_training, **training}, args.rounds)
        predicted = race({"srl, alternating_lstm": peer_prediction, **prediction}, args.rounds)

    count = describe(sentences)
    report("train", trained, count)
    report("predict", predicted, count)
    for name, job in prediction.items():
        print(f"decoding takes {decoding_share(job):.1%} of prediction for {name}")


if __name__ == "__main__":
    main()
