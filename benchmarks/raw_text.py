"""What raw text costs against gold words, with predicates found by the model in both."""

import argparse
from collections.abc import Iterator, Sequence

from allennlp.predictors import Predictor

from advsrl.text.splitter import TextSplitter
from advsrl_plugin import FORMATS, Sentence
from advsrl_plugin.corpora.editions import verbs_only
from advsrl_plugin.metrics.reliability import Reliability


def items(sentences: Sequence[Sentence]) -> Iterator[tuple[str, tuple, float | None]]:
    """Each thing's kind, its characters and its confidence. `C-` parts count apart."""
    for n, sentence in enumerate(sentences):
        yield from (("words", (n, span), None) for span in sentence.offsets or ())
        for predicate in sentence.predicates or ():
            target = (n, sentence.chars(*predicate.target[0]))
            yield "predicates", target, predicate.confidence
            for a in predicate.arguments or ():
                yield "arguments", (target, a.role, sentence.chars(a.start, a.end)), a.confidence


def compare(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> Iterator[str]:
    for kind in ("words", "predicates", "arguments"):
        expected = {item for own, item, _ in items(gold) if own == kind}
        found = {item: confidence for own, item, confidence in items(predicted) if own == kind}
        yield f"{kind} F1 {200 * len(expected & found.keys()) / (len(expected) + len(found)):.1f}"
        if kind != "words":
            (reliability := Reliability()).add(found.items(), expected)
            yield f"calibration error {reliability.finish()['calibration_error']:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", help="a model of verbal predicates")
    parser.add_argument("data", help="a part of the srl_jsonl edition that srl-corpus writes")
    args = parser.parse_args()
    gold = list(map(verbs_only, FORMATS["srl_jsonl"].read(args.data)))
    predictor, splitter = Predictor.from_path(args.archive), TextSplitter("en")
    inputs = {
        "gold words": [Sentence(s.words, text=s.text, offsets=s.offsets) for s in gold],
        "raw text": [splitter.sentence(s.text) for s in gold],
    }
    for name, sentences in inputs.items():
        print(f"{name:12}", *compare(gold, predictor.label(sentences)), sep="  ")


if __name__ == "__main__":
    main()
