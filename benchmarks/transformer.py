"""Propositions a second for `transformer`, and for allennlp-models' `srl_bert`."""

import tempfile
from functools import partial
from pathlib import Path

from advsrl_plugin import ConstrainedSrlPredictor
from benchmarks.harness import arguments, describe, epoch, predict, prepare, race, report, sample
from benchmarks.peer import peer_jobs


def main() -> None:
    parser = arguments(__doc__, "conll2005")
    parser.set_defaults(propositions=200)
    parser.add_argument("--model-name", default="google-bert/bert-base-uncased")
    args = parser.parse_args()
    sentences = sample(args.data, "conll2005", args.propositions)
    count = describe(sentences)

    with tempfile.TemporaryDirectory() as folder:
        ours = prepare(Path(folder), "transformer", sentences, model_name=args.model_name)
        predictor = ConstrainedSrlPredictor(ours.model, ours.trainer.data_loader.reader)
        peer = {"type": "srl_bert", "bert_model": args.model_name}
        peer_training, peer_prediction = peer_jobs(peer, sentences, ours.model.roles.tags)
        training = {"srl_bert": peer_training, "transformer": epoch(ours.trainer)}
        report("train", race(training, args.rounds), count)
        own_prediction = partial(predict, predictor, sentences)
        seconds = race({"srl_bert": peer_prediction, "transformer": own_prediction}, args.rounds)
        report("predict", seconds, count)


if __name__ == "__main__":
    main()
