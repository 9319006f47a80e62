"""Writes the data of the experiments `genres`, `speech` and `french`.

Each gets a folder of five `srl_jsonl` files: `source_train`, `source_dev`, `source_test`,
`target_train` and `target_test`. Only the variant `gold` reads the labels of `target_train`.
"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, batched, chain
from pathlib import Path

from advsrl.annotation import Predicate, Sentence
from advsrl.errors import InputError
from advsrl.formats import FORMATS
from advsrl.formats.files import drafted

Shift = dict[str, Iterable[Sentence]]

SPLITS = ("train", "dev", "test")
_PASSAGE = 50
"""Sentences that stay together when a corpus is halved, so that few documents are cut."""
_FRENCH_TEXT = 1000
"""The sentences of the French dev file that are target text. The test file alone is too small."""
_SPOKEN_SYMBOLS = "$%&@"


def genres(ewt: Path) -> Shift:
    """From EWT's answers and reviews to its other genres."""

    def read(split: str, *names: str) -> Iterator[Sentence]:
        return FORMATS["conll2005"].read([ewt / "conll2005" / split / f"{n}.txt" for n in names])

    return {f"source_{split}": read(split, "answers", "reviews") for split in SPLITS} | {
        f"target_{split}": read(split, "email", "newsgroup", "weblog")
        for split in ("train", "test")
    }


def speech(ewt: Path) -> Shift:
    """From one half of EWT to the other as a transcript. The test sets are the same sentences."""
    train, dev, test = (list(FORMATS["conll2005"].read(ewt / "conll2005" / s)) for s in SPLITS)
    passages = list(batched(train, _PASSAGE, strict=False))
    return {
        "source_train": chain(*passages[::2]),
        "source_dev": dev,
        "source_test": test,
        "target_train": map(transcribed, chain(*passages[1::2])),
        "target_test": map(transcribed, test),
    }


def french(ewt: Path, up: Path) -> Shift:
    """From EWT's dependencies to French ones. The French files mark verbs alone, so EWT must."""
    dev, test = (list(FORMATS["conllu_srl"].read(up / f"fr-up-{s}.conllu")) for s in SPLITS[1:])
    return {
        f"source_{split}": map(_verbs, FORMATS["conll2009"].read(ewt / "conll2009" / split))
        for split in SPLITS
    } | {"target_train": dev[:_FRENCH_TEXT], "target_test": dev[_FRENCH_TEXT:] + test}


def transcribed(sentence: Sentence) -> Sentence:
    """In lower case and without punctuation, as a speech recogniser writes it."""
    targets = {n for p in sentence.predicates or () for span in p.target for n in range(*span)}
    spoken = [
        n in targets or word in _SPOKEN_SYMBOLS or any(map(str.isalnum, word))
        for n, word in enumerate(sentence.words)
    ]
    place = list(accumulate(spoken, initial=0))

    def moved(p: Predicate) -> Predicate:
        target = tuple((place[start], place[end]) for start, end in p.target)
        parts = (replace(a, start=place[a.start], end=place[a.end]) for a in p.parts())
        return Predicate.from_parts(target, p.lemma, p.sense, (a for a in parts if a.start < a.end))

    words = tuple(word.lower() for word, kept in zip(sentence.words, spoken, strict=True) if kept)
    return Sentence(words, tuple(map(moved, sentence.predicates or ())), domain=sentence.domain)


def _verbs(sentence: Sentence) -> Sentence:
    tags = sentence.features["pos"]
    verbs = (p for p in sentence.predicates or () if tags[p.position].startswith("VB"))
    return replace(sentence, predicates=tuple(verbs))


def write(shift: Shift, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, sentences in shift.items():
        # The ceiling is what role labels are worth, so the target brings no trees for the scaffold.
        kept = (replace(s, features={}) if name == "target_train" else s for s in sentences)
        with drafted(folder / f"{name}.jsonl") as draft:
            draft.write_text(
                "".join(FORMATS["srl_jsonl"].write(s) for s in kept if s.words), "utf-8"
            )
    print(f"Wrote {folder}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ewt", type=Path, help="the folder that `allennlp srl-corpus ewt` wrote")
    parser.add_argument("output", type=Path, help="gets a folder for each experiment")
    parser.add_argument("--french", type=Path, help="UP_French of Universal Propositions 1.0")
    args = parser.parse_args()
    try:
        write(genres(args.ewt), args.output / "genres")
        write(speech(args.ewt), args.output / "speech")
        if args.french:
            write(french(args.ewt, args.french), args.output / "french")
    except InputError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
