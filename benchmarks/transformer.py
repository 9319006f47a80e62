"""Propositions a second for `transformer`, and for allennlp-models' `srl_bert`."""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from advsrl_plugin import FORMATS, ConstrainedSrlPredictor
from benchmarks.harness import arguments, describe, epoch, predict, prepare, race, report, sample
from benchmarks.peer import peer_jobs


def run_predict(archive: str, text: Path) -> None:
    """`allennlp predict` as the docs give it, in a process of its own."""
    command = [sys.executable, "-m", "allennlp", "predict", archive, str(text), "--silent"]
    command += ["--batch-size", "256", "--output-file", f"{text}.jsonl"]
    command += ["--predictor-args", '{"input_format": "sentence"}']
    subprocess.run(command, check=True, env=os.environ | {"ALLENNLP_LOG_LEVEL": "ERROR"})


def raw_text_speed(archive: str, corpus: str, folder: Path, rounds: int) -> float:
    """Propositions found and labelled a second, less the time that one line takes."""
    lines = [" ".join(sentence.words) + "\n" for sentence in FORMATS["conll2005"].read(corpus)]
    jobs = {}
    for name, own in {"all": lines, "one": lines[:1]}.items():
        (folder / name).write_text("".join(own), encoding="utf-8")
        jobs[name] = partial(run_predict, archive, folder / name)
    seconds = race(jobs, rounds)
    with (folder / "all.jsonl").open(encoding="utf-8") as answers:
        found = sum(len(json.loads(answer)["predicates"]) for answer in answers)
    return found / (seconds["all"] - seconds["one"])


def main() -> None:
    parser = arguments(__doc__, "conll2005")
    parser.set_defaults(propositions=400)
    parser.add_argument("--model-name", default="google-bert/bert-base-uncased")
    parser.add_argument("--small", help="a trained default model, to label the corpus as raw text")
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
        if args.small:
            speed = raw_text_speed(args.small, args.data, Path(folder), args.rounds)
            seconds["small model, from raw text"] = count / speed
        report("predict", seconds, count)


if __name__ == "__main__":
    main()
