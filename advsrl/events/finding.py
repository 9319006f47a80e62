"""Which of a sentence's predicates are events, and how those lie within each other."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from advsrl.annotation import LIGHT_VERB, Argument, Predicate, Sentence
from advsrl.events.negation import negated_by_arguments
from advsrl.lexicon import form_of, lemma_of, spelling
from advsrl.roles import base_role, short_role

_AUXILIARIES = {"be.03", "become.03", "do.01", "get.24", "have.01"}
_SEMI_MODALS = {
    "about.02": "about to",
    "get.06": "have to",
    "go.04": "going to",
    "have.02": "have to",
    "use.03": "used to",
}
_CONTRACTED = {"ca": "can", "wo": "will", "sha": "shall", "ll": "will", "d": "would"}
_NO_NEGATION = {"only", "just", "merely"}  # after "not"
_CLAUSE_ENDS = {*",;:.!?", "and", "but", "or", "so", "if", "because"}
_MOST_BETWEEN = 6


@dataclass(eq=False)
class Event:
    predicate: Predicate
    negated: bool = False
    modals: dict[int, str] = field(default_factory=dict)
    """By their place in the sentence."""
    within: tuple[Event, Argument] | None = None
    """The event whose argument it lies in, and that argument."""


def find_events(sentence: Sentence) -> list[Event]:
    """From left to right. A verb that only helps another gives that one its "not" and its modal."""
    predicates = [p for p in sentence.predicates or () if p.evokes]
    predicates.sort(key=lambda predicate: predicate.position)
    events = [None if _is_auxiliary(p) or _is_light(p) else Event(p) for p in predicates]
    at_word = {event.predicate.position: event for event in events if event}
    helped, denied = None, negated_by_arguments(sentence)
    for n, predicate in reversed(list(enumerate(predicates))):
        if _is_light(predicate):
            nouns = (at_word.get(w) for a in _with_role(predicate, "AM-PRR") for w in _words(a))
            if not (helped := next(filter(None, nouns), None)):
                helped = events[n] = Event(predicate)
        elif events[n] and predicate.kind in (None, "verb"):
            helped = events[n]
        elif not events[n] and helped and not _can_help(sentence, predicate, helped):
            helped = None
        if event := events[n] or helped:
            event.negated |= any(_negates(sentence, a) for a in _with_role(predicate, "AM-NEG"))
            event.negated |= predicate in denied or form_of(sentence, predicate) == "dunno"
            event.modals.update(_modals(sentence, predicate))
    found = [event for event in events if event]
    _nest(found)
    return found


def whole_arguments(predicate: Predicate) -> list[list[Argument]]:
    """Each argument's parts. A reference (`R-`) is left out if what it stands for is there."""
    parts = sorted(predicate.arguments or (), key=lambda part: part.start)
    stated = {part.role for part in parts}
    arguments: list[list[Argument]] = []
    latest: dict[str, list[Argument]] = {}
    for part in parts:
        role = base_role(part.role)
        if part.role.startswith("C-") and role in latest:
            latest[role].append(part)
        elif not (part.role.startswith("R-") and role in stated):
            latest[role] = [part]
            arguments.append(latest[role])
    return arguments


def _is_auxiliary(predicate: Predicate) -> bool:
    if predicate.sense in _AUXILIARIES or predicate.sense in _SEMI_MODALS:
        return True
    # Whatever its sense, or without one: as main verbs, these three never lack arguments.
    return lemma_of(predicate) in ("be", "have", "do") and not predicate.arguments


def _is_light(predicate: Predicate) -> bool:
    is_light = predicate.kind == LIGHT_VERB or (predicate.sense or "").endswith(".LV")
    return is_light and not _is_auxiliary(predicate)


def _can_help(sentence: Sentence, auxiliary: Predicate, event: Event) -> bool:
    """Not in "I did not, but he left", where the verb that it helps is left out."""
    between = sentence.words[auxiliary.position + 1 : event.predicate.position]
    return len(between) <= _MOST_BETWEEN and _CLAUSE_ENDS.isdisjoint(between)


def _with_role(predicate: Predicate, role: str) -> list[Argument]:
    return [a for a in predicate.arguments or () if short_role(a.role) == role]


def _words(argument: Argument) -> range:
    return range(argument.start, argument.end)


def _negates(sentence: Sentence, argument: Argument) -> bool:
    words = spelling(sentence.words[argument.start : argument.start + 2]).split()
    return not (words[0] == "not" and words[-1] in _NO_NEGATION)


def _modals(sentence: Sentence, predicate: Predicate) -> Iterator[tuple[int, str]]:
    for argument in _with_role(predicate, "AM-MOD"):
        word = spelling(sentence.words[argument.start : argument.end])
        yield argument.start, _CONTRACTED.get(word.lstrip("'"), word)
    if predicate.sense in _SEMI_MODALS:
        yield predicate.position, _SEMI_MODALS[predicate.sense]


def _nest(events: Sequence[Event]) -> None:
    """Puts each event within the narrowest argument around it, unless that would close a circle."""
    positions = [event.predicate.position for event in events]
    arguments = [(event, part) for event in events for part in event.predicate.arguments or ()]
    for outer, part in sorted(arguments, key=lambda pair: pair[1].end - pair[1].start):
        if short_role(part.role) == "AM-LVB":
            continue
        for inner in events[bisect_left(positions, part.start) : bisect_left(positions, part.end)]:
            if inner.within is None and inner is not _outermost(outer):
                inner.within = outer, part


def _outermost(event: Event) -> Event:
    while event.within:
        event = event.within[0]
    return event
