"""What every corpus and every prediction says: sentences, their predicates and their arguments."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from advsrl.errors import InputError, quote

Span = tuple[int, int]
"""A half-open range of tokens or characters."""

MAX_WORDS = 2000
"""The longest sentence that is accepted anywhere."""
MAX_PREDICATES = 2000
"""The most in one sentence. Labelling costs its words times its predicates."""

VERB_ROLES = ("V", "C-V")

NO_FRAME = ("OTHER", "Other_sense")
"""What CALOR and ASFALDA give as the frame of a target that was examined and evokes none."""

WORD_CLASSES = ("verb", "noun", "adjective")
LIGHT_VERB = "light verb"
KINDS = (*WORD_CLASSES, LIGHT_VERB)
"""What a predicate can be. A light verb, as in "make a decision", leaves the roles to its noun."""

_TARGET_DOMAIN = "(target)"


@dataclass(frozen=True, slots=True)
class Argument:
    """A role on the tokens `start:end`.

    A dependency argument is one token wide. A discontinuous argument is several of these, and
    every part after the first has `C-` before its role.
    """

    role: str
    start: int
    end: int
    confidence: float | None = None
    head: int | None = None
    """The token that heads the span, if a model or a file has said so."""


@dataclass(frozen=True, slots=True)
class Predicate:
    """A word or phrase that evokes a sense or frame, and its arguments, which may overlap."""

    target: tuple[Span, ...]
    """The evoking tokens: one span, or several in order if they are discontinuous."""
    lemma: str | None = None
    """The lemma (`buy`) or lexical unit (`buy.v`)."""
    sense: str | None = None
    """The roleset (`buy.01`) or frame (`Commerce_buy`)."""
    arguments: tuple[Argument, ...] | None = None
    """`None` if the predicate is marked but its roles are not annotated."""
    verb: tuple[Argument, ...] | None = None
    """The `V` and `C-V` parts, where they are not simply the target."""
    confidence: float | None = None
    kind: str | None = None
    """One of `KINDS`."""

    @property
    def position(self) -> int:
        """The first token of the target."""
        return self.target[0][0]

    @property
    def evokes(self) -> bool:
        """False for a candidate that turned out to evoke no frame."""
        return self.sense not in NO_FRAME

    @property
    def may_be_verb(self) -> bool:
        """True also where the kind is not known."""
        return self.kind in (None, "verb", LIGHT_VERB)

    def verb_parts(self) -> tuple[Argument, ...]:
        """The `V` and `C-V` parts: by default, the parts of the target that no argument covers."""
        if self.verb is not None:
            return self.verb
        return _default_verb(self.target, self.arguments or ())

    def parts(self) -> list[Argument]:
        """The arguments and the verb's parts, from left to right and outer before inner."""
        parts = [*(self.arguments or ()), *self.verb_parts()]
        return sorted(parts, key=lambda part: (part.start, -part.end))

    @classmethod
    def from_parts(
        cls,
        target: tuple[Span, ...],
        lemma: str | None,
        sense: str | None,
        parts: Iterable[Argument],
        confidence: float | None = None,
        kind: str | None = None,
    ) -> Predicate:
        """The inverse of `parts`."""
        arguments, verb = [], []
        for part in parts:
            if part.role in VERB_ROLES:
                verb.append(shared_argument(part.role, part.start, part.end))
            else:
                arguments.append(part)
        stated = None if tuple(verb) == _default_verb(target, arguments) else tuple(verb)
        return cls(target, lemma, sense, tuple(arguments), stated, confidence, kind)


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words and what is known about them. Raises `InputError` if its fields do not fit together."""

    words: tuple[str, ...]
    predicates: tuple[Predicate, ...] | None = None
    """`None` if the sentence is not annotated; empty if it has no predicate."""
    partial: bool = False
    """Whether words that are not marked may be predicates all the same."""
    features: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """One value a word under each name, such as `pos` or `lemma`."""
    domain: str | None = None
    text: str | None = None
    """The original string, from the first word to the last."""
    offsets: tuple[Span, ...] | None = None
    """Each word's characters in the document that `text` was cut from."""
    id: Any = field(default=None, hash=False)
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Keys of the user's own, which `srl_jsonl` carries along."""
    place: str | None = field(default=None, compare=False)
    """The `file:line` that it was read from, for messages."""

    def __post_init__(self) -> None:
        try:
            self._check()
        except ValueError as error:
            raise InputError(str(error), self.place) from None

    def _check(self) -> None:
        length = len(self.words)
        if length > MAX_WORDS:
            raise ValueError(f"the sentence has {length} words, and the limit is {MAX_WORDS}")
        if self.predicates and len(self.predicates) > MAX_PREDICATES:
            count = len(self.predicates)
            raise ValueError(f"the sentence has {count} predicates; the limit is {MAX_PREDICATES}")
        for name, values in (*self.features.items(), ("offsets", self.offsets)):
            if values is not None and len(values) != length:
                raise ValueError(f"{name!r} has {len(values)} values for {length} words")
        if (self.text is None) != (self.offsets is None):
            raise ValueError("'text' and 'offsets' must be given together")
        for predicate in self.predicates or ():
            _check_predicate(predicate, length)

    @property
    def is_labelled(self) -> bool:
        """Whether some predicate has a sense or arguments to learn from."""
        return any(p.sense or p.arguments is not None for p in self.predicates or ())

    @property
    def is_target_text(self) -> bool:
        """Whether it belongs to the unlabelled text that a model adapts to."""
        return self.domain == _TARGET_DOMAIN

    def as_target_text(self) -> Sentence:
        """Marked predicates stay marked, but lose their labels, so none can reach training."""
        marked = self.predicates and tuple(Predicate(p.target) for p in self.predicates)
        return replace(self, predicates=marked, domain=_TARGET_DOMAIN)

    def chars(self, start: int, end: int) -> Span | None:
        """Where the tokens `start:end` lie in the original document, if that is known."""
        return (self.offsets[start][0], self.offsets[end - 1][1]) if self.offsets else None

    def phrase(self, start: int, end: int) -> str:
        """The tokens `start:end` as they were written, or else joined by spaces."""
        if self.text is None or not self.offsets:
            return " ".join(self.words[start:end])
        origin = self.offsets[0][0]
        return self.text[self.offsets[start][0] - origin : self.offsets[end - 1][1] - origin]


def tokens_of(spans: Iterable[Span]) -> list[int]:
    """Every token in `spans`."""
    return [token for start, end in spans for token in range(start, end)]


def runs(tokens: Iterable[int]) -> tuple[Span, ...]:
    """The fewest spans that cover the ascending `tokens`."""
    spans: list[Span] = []
    for token in tokens:
        start = spans.pop()[0] if spans and spans[-1][1] == token else token
        spans.append((start, token + 1))
    return tuple(spans)


shared_argument = lru_cache(maxsize=16384)(Argument)
"""`Argument`, made once for the same values: corpora repeat them, and making one is slow."""


def _default_verb(target: tuple[Span, ...], arguments: Iterable[Argument]) -> tuple[Argument, ...]:
    first, last = target[0][0], target[-1][1]
    if covering := [(a.start, a.end) for a in arguments if a.start < last and first < a.end]:
        target = runs(sorted(set(tokens_of(target)) - set(tokens_of(covering))))
    return tuple([shared_argument("C-V" if n else "V", *span) for n, span in enumerate(target)])


def _check_predicate(predicate: Predicate, length: int) -> None:
    if not predicate.target:
        raise ValueError("a predicate has no target")
    previous_end = 0
    for start, end in predicate.target:
        if not 0 <= start < end <= length:
            raise ValueError(f"the predicate at [{start}, {end}) is out of range: {length} words")
        if start < previous_end:
            raise ValueError(f"the parts of the target {predicate.target} are out of order")
        previous_end = end
    for part in (*(predicate.arguments or ()), *(predicate.verb or ())):
        if not part.role.isprintable():
            raise ValueError(f"the role {quote(part.role)} has an invisible character")
        if not 0 <= part.start < part.end <= length:
            raise ValueError(
                f"{part.role} at [{part.start}, {part.end}) is out of range: {length} words"
            )
        if part.head is not None and not part.start <= part.head < part.end:
            raise ValueError(f"the head {part.head} lies outside [{part.start}, {part.end})")
