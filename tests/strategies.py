"""Hypothesis strategies for annotation."""

from itertools import pairwise

from hypothesis import strategies as st

from advsrl import Argument, Predicate, Sentence
from advsrl.annotation import runs

WORDS = st.sampled_from(["a", "Cat", "-", "*", "#", "(", ")", "_", "é", "5\u00a0000", "(V*)", "01"])
ROLES = st.sampled_from(["A0", "A1", "C-A1", "R-A0", "AM-TMP", "C-AM-TMP"])
CONFIDENCES = st.none() | st.floats(0, 1)


@st.composite
def flat_parts(draw, length, roles):
    """Spans that do not overlap."""
    cuts = sorted({0, length, *draw(st.sets(st.integers(0, length)))})
    spans = pairwise(cuts)
    return [Argument(draw(roles), *span) for span in spans if draw(st.booleans())]


@st.composite
def propbank_sentences(draw):
    """What CoNLL-2005 can hold."""
    words = tuple(draw(st.lists(WORDS, min_size=1, max_size=8)))
    predicates = []
    for position in sorted(draw(st.sets(st.integers(0, len(words) - 1), max_size=3))):
        lemma = draw(st.sampled_from(["go", "e.mail"]))
        sense = draw(st.sampled_from([None, f"{lemma}.01", f"{lemma}.LV"]))
        parts = draw(flat_parts(len(words), ROLES | st.sampled_from(["V", "C-V"])))
        predicates.append(Predicate.from_parts(((position, position + 1),), lemma, sense, parts))
    features = {"pos": ("NN",) * len(words)} if draw(st.booleans()) else {}
    return Sentence(words, tuple(predicates), features=features)


@st.composite
def any_sentences(draw):
    """All that the dataclasses can hold."""
    text = st.text(min_size=1).filter(str.strip)
    words = tuple(draw(st.lists(text, min_size=1, max_size=6)))
    tokens = st.sets(st.integers(0, len(words) - 1), min_size=1).map(sorted)
    spans = tokens.map(lambda chosen: (chosen[0], chosen[-1] + 1))
    arguments = st.builds(lambda r, s, c: Argument(r, *s, c), ROLES, spans, CONFIDENCES)
    predicates = st.builds(
        Predicate,
        target=tokens.map(runs),
        lemma=st.sampled_from([None, "give up.v"]),
        sense=st.sampled_from([None, "Surrendering"]),
        arguments=st.none() | st.lists(arguments, max_size=3).map(tuple),
        verb=st.none() | spans.map(lambda span: (Argument("V", *span),)),
        confidence=CONFIDENCES,
    )
    starts = [7 + sum(len(word) + 2 for word in words[:n]) for n in range(len(words))]
    offsets = tuple((start, start + len(w)) for start, w in zip(starts, words, strict=True))
    located = {"text": " \n".join(words), "offsets": offsets} if draw(st.booleans()) else {}
    return Sentence(
        words,
        draw(st.none() | st.lists(predicates, max_size=3).map(tuple)),
        partial=draw(st.booleans()),
        features=draw(st.sampled_from([{}, {"lemma": words}])),
        domain="somewhere",
        id=draw(st.none() | st.integers() | text),
        **located,
    )
