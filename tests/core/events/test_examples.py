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


def test_with_verbs_alone_a_light_verb_keeps_its_arguments():
    (row,) = advsrl.events(advsrl.load(verbs_only=True)("She did not take a walk on Monday."))
    assert (row["lemma"], row["agent"], row["negated"]) == ("walk", "She", True)


def test_spoken_forms(small):
    assert [row["negated"] for row in advsrl.events(small("I dunno."))] == [True]
    (row,) = advsrl.events(small("I've got to go."))
    assert (row["lemma"], row["modal"]) == ("go", "have to")


def test_the_goal_of_a_verb_of_motion_is_a_destination(small):
    assert verbs(small, "They moved to Leeds.")["move"]["destination"] == "to Leeds"
