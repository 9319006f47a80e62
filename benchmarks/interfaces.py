"""The subcommands, the configs, and the predictor's input forms, on a little and on much."""

import contextlib
import io
import subprocess
import sys
import tempfile
from dataclasses import asdict
from functools import partial
from pathlib import Path

from allennlp.commands import parse_args
from allennlp.predictors import Predictor
from allennlp_models.structured_prediction.metrics.srl_eval_scorer import DEFAULT_SRL_EVAL_PATH

from advsrl_plugin import FORMATS, ConstrainedSrlPredictor, Constraints, Sentence
from benchmarks.harness import CONFIGS, arguments, epoch, predict, prepare, race, sample


def run(*command: object, cwd: str | None = None) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True, cwd=cwd)


def subcommand(*words: object) -> None:
    """In this process, so without start-up."""
    sys.argv = ["allennlp", *map(str, words)]
    args = parse_args()[1]
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        args.func(args)


def time_subcommands(sentences: list[Sentence], folder: Path, rounds: int) -> None:
    gold, props, lines = (folder / name for name in ("conll2005", "conll2005_props", "srl_jsonl"))
    for file in (gold, props, lines):
        file.write_text("".join(map(FORMATS[file.name].write, sentences)), encoding="utf-8")
    formats = ["--from", "conll2005", "--to", "srl_jsonl"]
    jobs = {
        "srl-eval.pl": partial(run, "perl", DEFAULT_SRL_EVAL_PATH, props, props),
        "srl-score": partial(subcommand, "srl-score", props, props),
        "srl-convert": partial(subcommand, "srl-convert", gold, folder / "out", *formats),
        "srl-view": partial(subcommand, "srl-view", lines, folder / "out"),
    }
    print(f"\nSeconds for {sum(len(s.words) for s in sentences)} tokens, start-up aside")
    for name, seconds in race(jobs, rounds).items():
        print(f"{name:28} {seconds:7.2f}")


def time_configs(sentences: list[Sentence], folder: Path, rounds: int) -> None:
    """All on the same spans, whatever their own task. Role constraints are off, since untrained
    models would spend their time in A*, which trained ones seldom need.
    """
    count = sum(len(sentence.predicates or ()) for sentence in sentences)
    (text := folder / "text.txt").write_text("".join(map(FORMATS["srl_text"].write, sentences)))
    print(f"\nPropositions a second, on {count}")
    for name in sorted(file.stem for file in CONFIGS.glob("*.jsonnet")):
        target = {"unlabelled": str(text)} if name in ("adan", "liu2015", "kim2016") else {}
        job = prepare(folder, name, sentences, **target)
        free = dict.fromkeys(asdict(Constraints()), False)
        predictor = ConstrainedSrlPredictor(
            job.model, job.trainer.data_loader.reader, constraints=free
        )
        jobs = {"train": epoch(job.trainer), "predict": partial(predict, predictor, sentences)}
        print(f"{name:28}", *(f"{k} {count / s:6.0f}  " for k, s in race(jobs, rounds).items()))


def time_input_forms(predictor: Predictor, sentences: list[Sentence], rounds: int) -> None:
    texts = [" ".join(sentence.words) for sentence in sentences]
    batch = predictor.predict_batch_json
    jobs = {
        "words and predicates": partial(predict, predictor, sentences),
        "words": partial(batch, [{"words": list(sentence.words)} for sentence in sentences]),
        "sentence": partial(batch, [{"sentence": text} for text in texts]),
        "text": partial(batch, [{"text": "\n\n".join(texts)}]),
        "sentence, one at a time": lambda: [batch([{"sentence": text}]) for text in texts],
    }
    print(f"\nSentences a second, on {len(sentences)}")
    for name, seconds in race(jobs, rounds).items():
        print(f"{name:28} {len(sentences) / seconds:7.0f}")


def main() -> None:
    parser = arguments(__doc__, "conll2005")
    parser.add_argument("--archive", help="a trained model, for the predictor's input forms")
    parser.set_defaults(propositions=400)
    args = parser.parse_args()
    few = sample(args.data, "conll2005", args.propositions)
    with tempfile.TemporaryDirectory() as folder:
        start = partial(run, sys.executable, "-m", "allennlp", "--help")
        jobs = {"allennlp alone": partial(start, cwd=folder), "with the plugin": start}
        for name, seconds in race(jobs, args.rounds).items():
            print(f"{name:28} {seconds:7.1f} seconds to start")
        for sentences in (few, list(FORMATS["conll2005"].read(args.data))):
            time_subcommands(sentences, Path(folder), args.rounds)
        time_configs(few, Path(folder), args.rounds)
    if args.archive:
        time_input_forms(Predictor.from_path(args.archive), few, args.rounds)


if __name__ == "__main__":
    main()
