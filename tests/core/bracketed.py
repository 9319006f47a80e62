"""Answers made from a short notation, so that tests of events and pages need no model."""

import re

from advsrl.annotation import Argument, Predicate, Sentence
from advsrl.labelling.answers import Answer, Glossary
from advsrl.labelling.requests import Request
from advsrl.lexicon import Lexicon

FUNCTIONS = {
    "sell.01": ["A0=PAG", "A1=PPT", "A2=GOL", "A3=VSP", "A4=GOL"],
    "go.02": ["A0=PPT", "A1=PPT", "A3=DIR", "A4=GOL"],
    "treat.03": ["A0=PAG", "A1=PPT", "A2=PPT", "A3=MNR"],
}
LEXICON = Lexicon({"function": FUNCTIONS})


def sentence(text, *propositions):
    """A proposition is `"sell.01 [V sold] [A0 Ann]"`, with any kind after the sense.

    Each phrase is the first that has those words.
    """
    tokens = list(re.finditer(r"n't|'s|\w+(?=n't)|\w+|\S", text))
    words = tuple(token[0] for token in tokens)

    def part(role, phrase):
        wanted = sentence(phrase).words
        start = next(n for n in range(len(words)) if words[n : n + len(wanted)] == wanted)
        return Argument(role, start, start + len(wanted))

    predicates = []
    for proposition in propositions:
        sense, _, kind = proposition.partition(" [")[0].partition(" ")
        parts = [part(*found) for found in re.findall(r"\[(\S+) (.*?)\]", proposition)]
        target = next((p.start, p.end) for p in parts if p.role == "V")
        lemma = sense.partition(".")[0]
        predicates.append(Predicate.from_parts((target,), lemma, sense, parts, kind=kind or "verb"))
    return Sentence(words, tuple(predicates), text=text, offsets=tuple(t.span() for t in tokens))


def answer(*sentences, rolesets=None, **carried):
    request = Request(sentences, is_document=True, carried=carried)
    return Answer.to(request, sentences, True, Glossary(LEXICON, rolesets))


SALE = sentence(
    "A widow sold the barn in 1987.", "sell.01 [A0 A widow] [V sold] [A1 the barn] [AM-TMP in 1987]"
)
