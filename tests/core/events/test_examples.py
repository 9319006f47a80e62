"""From raw text to rows, with the shipped model."""

import advsrl


def verbs(labeller, text):
    return {row["lemma"]: row for row in advsrl.events(labeller(text)) if row["kind"] == "verb"}


def test_a_passive(small):
    (row,) = advsrl.events(small("The barn was sold by a widow in 1987."))
    assert (row["agent"], row["patient"], row["time"]) == ("a widow", "The barn", "in 1987")
    assert row["lemma"] == "sell"


def test_a_negation(small):
    (row,) = verbs(small, "The jury has not reached a verdict.").values()
    assert (row["lemma"], row["negated"]) == ("reach", True)


def test_an_event_within_another(small):
    rows = verbs(small, "The council plans to close the library.")
    assert (rows["plan"]["within"], rows["close"]["within"]) == (None, rows["plan"]["id"])


def test_a_relative_pronoun(small):
    assert (
        verbs(small, "The nurse who treated him lives in Leeds.")["treat"]["agent"] == "The nurse"
    )
