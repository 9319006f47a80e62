"""Propositions a second for `he2017_adv`, and for allennlp-models' `srl` of the same size."""

import cProfile
import pstats
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from allennlp.models import load_archive

from advsrl_plugin import ConstrainedSrlPredictor
from benchmarks.harness import (
    arguments,
    describe,
    epoch,
    precisions,
    predict,
    prepare,
    race,
    report,
    sample,
    warm_up,
)
from benchmarks.peer import peer_jobs

_PEER = {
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
}


def decoding_share(job: Callable[[], object]) -> float:
    """The decoder's share of the job. Profiling slows Python, so this errs on the high side."""
    with cProfile.Profile() as profile:
        job()
    stats = pstats.Stats(profile)
    calls = stats.stats.items()  # type: ignore[attr-defined]
    spent = (t for (file, _, name), (*_, t, _) in calls if name == "spans" and "decoder" in file)
    return sum(spent) / stats.total_tt  # type: ignore[attr-defined]


def main() -> None:
    parser = arguments(__doc__, "conll2005")
    parser.add_argument("--archive", help="a trained he2017_adv, to predict with")
    parser.set_defaults(propositions=800)
    args = parser.parse_args()
    sentences = sample(args.data, "conll2005", args.propositions)

    training, prediction = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        for name, extra in precisions("he2017_adv").items():
            ours = prepare(Path(folder), "he2017_adv", sentences, extra)
            model, reader = ours.model, ours.trainer.data_loader.reader
            if args.archive:
                archive = load_archive(
                    args.archive, overrides={"model.encoder.precision": name.split()[-1]}
                )
                model, reader = archive.model, archive.dataset_reader
            else:
                warm_up(ours.trainer)
            training[name] = epoch(ours.trainer)
            prediction[name] = partial(predict, ConstrainedSrlPredictor(model, reader), sentences)
        peer_training, peer_prediction = peer_jobs(_PEER, sentences, model.roles.tags)
        trained = race({"srl, alternating_lstm": peer_training, **training}, args.rounds)
        predicted = race({"srl, alternating_lstm": peer_prediction, **prediction}, args.rounds)

    count = describe(sentences)
    report("train", trained, count)
    report("predict", predicted, count)
    for name, job in prediction.items():
        print(f"decoding takes {decoding_share(job):.1%} of prediction for {name}")


if __name__ == "__main__":
    main()
