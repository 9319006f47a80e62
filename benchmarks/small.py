"""The small model on raw text: beside allennlp-models' `srl_bert`, and through each interface."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from itertools import batched
from pathlib import Path

import spacy
from allennlp.predictors import Predictor

import advsrl
from advsrl.loading import is_folder, locate
from benchmarks.harness import arguments, describe, race, sample
from benchmarks.peer import peer_jobs

_TRANSCRIPT_WORDS = 1500


def command(model: str, source: Path) -> None:
    line = ["label", source, "--model", model, "--quiet", "-o", source.with_suffix(".out.jsonl")]
    subprocess.run([sys.executable, "-m", "advsrl", *line], check=True)


def predict_in_batches(predictor: Predictor, texts: list[str]) -> None:
    """As `allennlp predict --batch-size 256` does."""
    for batch in batched(texts, 256, strict=False):
        for answer in predictor.predict_batch_json([{"text": text} for text in batch]):
            predictor.dump_line(answer)


def write_requests(path: Path, texts: list[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    return path


def main() -> None:
    parser = arguments(__doc__, "conll2005")
    parser.set_defaults(propositions=200)
    parser.add_argument("--model", default="small", help="with an archive, the Predictor runs too")
    args = parser.parse_args()
    sentences = sample(args.data, "conll2005", args.propositions)
    peer_count = describe(sentences)
    labeller, nlp = advsrl.load(args.model), spacy.blank("en")
    nlp.add_pipe("advsrl", config={"model": args.model})
    predictor = None if is_folder(locate(args.model)) else Predictor.from_path(args.model)
    peer = {"type": "srl_bert", "bert_model": "google-bert/bert-base-uncased"}
    peer_prediction = peer_jobs(peer, sentences, list(labeller.tables.tags))[1]

    # Short texts are the corpus's sentences. Long ones are the same, 200 to a text.
    short = [" ".join(sentence.words) for sentence in advsrl.FORMATS["conll2005"].read(args.data)]
    long = ["\n\n".join(short[start : start + 200]) for start in range(0, len(short), 200)]
    for name, texts in {"short texts": short, "long texts": long}.items():
        found = [
            p for answer in labeller.pipe(texts) for s in answer.sentences for p in s.predicates
        ]
        verbs = sum(predicate.kind in ("verb", "light verb") for predicate in found)
        with tempfile.TemporaryDirectory() as folder:
            everything = write_requests(Path(folder, "all.jsonl"), texts)
            jobs = {
                "srl_bert": peer_prediction,
                "Python": lambda texts=texts: list(map(json.dumps, labeller.pipe(texts))),
                "spaCy": lambda texts=texts: list(nlp.pipe(texts)),
                "command": partial(command, args.model, everything),
                "start": partial(
                    command, args.model, write_requests(Path(folder, "one.jsonl"), short[:1])
                ),
            }
            if predictor:
                jobs["Predictor"] = partial(predict_in_batches, predictor, texts)
            seconds = race(jobs, args.rounds)
        seconds["command"] -= (start := seconds.pop("start"))
        peer_rate = peer_count / seconds.pop("srl_bert")
        print(f"\n{name}: {len(found)} propositions, {verbs} of them verbs")
        print(f"srl_bert   {peer_rate:6.0f} a second")
        for interface, spent in seconds.items():
            rate = len(found) / spent
            print(
                f"{interface:10} {rate:6.0f} a second {rate / peer_rate:5.1f}x,",
                f"or {verbs / spent / peer_rate:.1f}x if only verbs count",
            )

    words = [word.lower() for text in short for word in text.split() if word.isalpha()]
    jobs = {
        "one short sentence": partial(labeller, "The museum bought a small painting on Friday."),
        "a transcript without punctuation": partial(labeller, " ".join(words[:_TRANSCRIPT_WORDS])),
    }
    print(f"\nfrom the command to the first answer: {start:.2f} s")
    for name, spent in race(jobs, 5).items():
        print(f"{name}: {spent:.4f} s")


if __name__ == "__main__":
    main()
