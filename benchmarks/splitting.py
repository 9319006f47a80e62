"""How well and how fast raw text is split, against a treebank's sentences and words."""

import argparse
import re
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from advsrl.formats.files import find_files, read_lines
from advsrl.text.splitter import TextSplitter

Gold = tuple[str, list[str]]
"""A sentence's text and its words."""
Document = list[list[Gold]]


def read_documents(paths: Sequence[str]) -> Iterator[Document]:
    """The paragraphs of each document in CoNLL-U files."""
    for path in find_files(paths):
        document: Document = []
        for line in read_lines(path):
            if line.startswith("# newdoc") and document:
                yield document
                document = []
            if line.startswith("# newpar") or (line.startswith("# text =") and not document):
                document.append([])
            if line.startswith("# text ="):
                document[-1].append((line.partition("=")[2].strip(), []))
            elif re.match(r"\d+\t", line):
                document[-1][-1][1].append(line.split("\t")[1])
        yield document


def _flowing(paragraph: list[Gold]) -> str:
    return " ".join(text for text, _ in paragraph)


LAYOUTS: dict[str, Callable[[Document], str]] = {
    "blank lines between paragraphs": lambda d: "\n\n".join(map(_flowing, d)),
    "the same, wrapped at 72": lambda d: "\n\n".join(
        textwrap.fill(_flowing(p), 72, break_long_words=False) for p in d
    ),
    "a paragraph on each line": lambda d: "\n".join(map(_flowing, d)),
    "a sentence on each line": lambda d: "\n".join(text for p in d for text, _ in p),
    "all on one line": lambda d: " ".join(map(_flowing, d)),
}


def _visible(text: str) -> list[int]:
    """How many visible characters lie before each place, which no layout changes."""
    return [0, *accumulate(not character.isspace() for character in text)]


def _lengths(texts: Sequence[str]) -> list[int]:
    return [0, *accumulate(len("".join(text.split())) for text in texts)]


def _scores(gold: set, found: set) -> str:
    right = 100 * len(gold & found)
    f1 = 2 * right / (len(gold) + len(found))
    return f"P {right / len(found):.2f}  R {right / len(gold):.2f}  F1 {f1:.2f}"


def boundaries(documents: Sequence[Document], layout: str, splitter: TextSplitter) -> str:
    """Scores the ends of sentences inside documents: a document's own end is given."""
    gold, found = set(), set()
    for n, document in enumerate(documents):
        text = LAYOUTS[layout](document)
        gold |= {(n, end) for end in _lengths([t for p in document for t, _ in p])[1:-1]}
        visible = _visible(text)
        found |= {(n, visible[s.offsets[-1][1]]) for s in splitter.sentences(text)[:-1]}
    return _scores(gold, found)


def words(sentences: Sequence[Gold], splitter: TextSplitter) -> str:
    gold, found = set(), set()
    for n, (text, expected) in enumerate(sentences):
        ends, visible = _lengths(expected), _visible(text)
        gold |= {(n, *ends[k : k + 2]) for k in range(len(expected))}
        found |= {(n, visible[a], visible[b]) for a, b in splitter.sentence(text).offsets}
    return _scores(gold, found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+", help="CoNLL-U files that mark documents and paragraphs")
    parser.add_argument("--language", default="en")
    args = parser.parse_args()
    documents, splitter = list(read_documents(args.data)), TextSplitter(args.language)
    start = time.process_time()
    splitter.sentences("It starts.")
    print(f"first call: {time.process_time() - start:.3f} s")
    for name, layout in LAYOUTS.items():
        texts = list(map(layout, documents))
        start = time.process_time()
        count = sum(len(s.words) for text in texts for s in splitter.sentences(text))
        each = 1e6 * (time.process_time() - start) / count
        print(f"{name:32}{boundaries(documents, name, splitter)}  {each:.1f} microseconds a word")
    print(f"{'words':32}{words([s for d in documents for p in d for s in p], splitter)}")


if __name__ == "__main__":
    main()
