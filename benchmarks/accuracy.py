"""The figures on a model's card: by genre, by kind of predicate, and from raw text."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

import advsrl
from advsrl import FORMATS, Predicate, Sentence
from advsrl.heads import head_word
from advsrl.labelling.calibration import calibration_error
from advsrl.lexicon import word_class_of
from advsrl.scoring.spans import SpanScorer

type Pairs = Sequence[tuple[Sentence, Sentence]]


def labelled(labeller: advsrl.Labeller, gold: Sequence[Sentence]) -> Pairs:
    """The model is given the words and the predicates' places, and no lemma."""
    given = [
        Sentence(s.words, tuple(Predicate(p.target) for p in s.predicates or ())) for s in gold
    ]
    return list(zip(gold, labeller.label(given), strict=True))


def propositions(pairs: Pairs) -> Iterator[tuple[Sentence, Predicate, Predicate]]:
    for gold, found in pairs:
        for expected, predicate in zip(gold.predicates or (), found.predicates or (), strict=True):
            yield gold, expected, predicate


def print_f1(pairs: Pairs, group_of: Callable[[Sentence, Predicate], object]) -> None:
    scorers: dict[object, SpanScorer] = defaultdict(SpanScorer)
    for gold, expected, found in propositions(pairs):
        paired = replace(found, lemma=None, sense=None)  # so that they pair by place alone
        for group in ("all", group_of(gold, expected)):
            scorers[group].add(Sentence(gold.words, (expected,)), Sentence(gold.words, (paired,)))
    print("  F1:", ", ".join(f"{name} {100 * s.overall().f1:.1f}" for name, s in scorers.items()))


def print_shares(pairs: Pairs) -> None:
    confidences, right, shares = [], [], defaultdict(list)
    for gold, expected, found in propositions(pairs):
        spans = {(a.role, a.start, a.end): a for a in expected.arguments or ()}
        shares["rolesets"].append(found.sense == expected.sense)
        shares["kinds"].append(word_class_of(gold, found) == word_class_of(gold, expected))
        for argument in found.arguments or ():
            match = spans.get((argument.role, argument.start, argument.end))
            confidences.append(argument.confidence)
            right.append(match is not None)
            if match and (head := head_word(gold, match)) is not None:
                shares["head words"].append(argument.head == head)
    error = calibration_error(np.array(confidences), np.array(right), np.ones(len(right)))
    print(f"  calibration error {error:.3f}; right:", end=" ")
    print(", ".join(f"{name} {100 * np.mean(values):.1f}%" for name, values in shares.items()))


def print_raw_text(labeller: advsrl.Labeller, gold: Sequence[Sentence]) -> None:
    """Each sentence is split from its text, and predicates are matched by their characters."""

    def predicates(sentences: Sequence[Sentence], verbs: bool) -> set[tuple]:
        return {
            (n, s.chars(*p.target[0]))
            for n, s in enumerate(sentences)
            for p in s.predicates or ()
            if not verbs or word_class_of(s, p) == "verb"
        }

    found = labeller.label([labeller.splitter.sentence(s.text or "") for s in gold])
    for name, verbs in (("verbs", True), ("all predicates", False)):
        expected, marked = predicates(gold, verbs), predicates(found, verbs)
        f1 = 200 * len(expected & marked) / (len(expected) + len(marked))
        print(f"  from raw text, {name}: F1 {f1:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--verbs", nargs="*", default=[], help="corpora in the conll2005 format")
    parser.add_argument("--all", help="a part of EWT's srl_jsonl edition")
    args = parser.parse_args()
    labeller = advsrl.load(args.model)
    for path in args.verbs:
        print(path)
        print_f1(
            pairs := labelled(labeller, list(FORMATS["conll2005"].read(path))),
            lambda s, _: s.domain,
        )
        print_shares(pairs)
    if args.all:
        print(args.all)
        print_f1(
            pairs := labelled(labeller, gold := list(FORMATS["srl_jsonl"].read(args.all))),
            word_class_of,
        )
        print_shares(pairs)
        print_raw_text(labeller, gold)


if __name__ == "__main__":
    main()
