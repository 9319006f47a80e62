"""Rewriting a corpus in another layout, and finding what that loses."""

import gzip
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from advsrl.annotation import Sentence
from advsrl.errors import InputError
from advsrl.formats.files import drafted
from advsrl.formats.format import Format
from advsrl.lexicon import lemma_of


def convert(
    sentences: Iterable[Sentence], layout: Format, path: Path
) -> dict[str, tuple[int, int]]:
    """Writes `path` whole or not at all. Returns `(lost, of how many)` for each kind of loss.

    What is lost is what does not come back the same when the result is read again.
    """
    facts: Counter[tuple[str, int]] = Counter()
    with drafted(path) as draft:
        opener: Any = gzip.open if path.suffix == ".gz" else open
        with opener(draft, "wt", encoding="utf-8") as file:
            for sentence in sentences:
                facts.update(_facts(sentence))
                try:
                    file.write(layout.write(layout.fit(sentence)))
                except ValueError as error:
                    raise InputError(str(error), sentence.place) from None
        kept = Counter(fact for sentence in layout.read_file(draft) for fact in _facts(sentence))
    lost, totals = (_by_kind(counts) for counts in (facts - kept, facts))
    return {kind: (count, totals[kind]) for kind, count in lost.items()}


def _by_kind(facts: Counter[tuple[str, int]]) -> Counter[str]:
    kinds: Counter[str] = Counter()
    for (kind, _), count in facts.items():
        kinds[kind] += count
    return kinds


def _facts(sentence: Sentence) -> Iterator[tuple[str, int]]:
    """A kind and a hash for each thing that `sentence` says."""
    length = len(sentence.words)
    of_sentence: dict[str, Any] = {
        "sentences' words": sentence.words,
        "sentences' domains": sentence.domain,
        "sentences' ids": None if sentence.id is None else repr(sentence.id),
        "sentences' keys of your own": repr(sentence.extra) if sentence.extra else None,
        "sentences' text and offsets": sentence.offsets,
        "marks of partial annotation": sentence.partial or None,
        "marks of missing annotation": sentence.predicates is None or None,
        **{f"sentences' feature {name!r}": values for name, values in sentence.features.items()},
    }
    yield from (
        (kind, hash((length, value))) for kind, value in of_sentence.items() if value is not None
    )
    for predicate in sentence.predicates or ():
        arguments = predicate.arguments or ()
        items = [
            ("targets", predicate.target),
            ("lemmas", lemma_of(predicate)),
            ("senses", predicate.sense),
            ("kinds of predicate", predicate.kind),
            *(("head words", argument.head) for argument in arguments),
            ("V spans", predicate.verb),
            ("marks of missing arguments", predicate.arguments is None or None),
            *(("arguments", (a.role, a.start, a.end)) for a in arguments),
            ("confidences", predicate.confidence),
            *(("confidences", argument.confidence) for argument in arguments),
        ]
        where = (length, predicate.position)
        yield from ((kind, hash((where, value))) for kind, value in items if value is not None)
