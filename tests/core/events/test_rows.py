import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import advsrl
from advsrl import Argument, InputError, Predicate, Sentence
from advsrl.bulk.readable import as_readable
from advsrl.events import COLUMNS
from tests.core.bracketed import SALE, answer, sentence


def rows(text, *propositions):
    return list(advsrl.events(answer(sentence(text, *propositions))))


def cells(found, *names):
    return [tuple(row[name] for name in names) for row in found]


def test_a_row():
    (row,) = advsrl.events([answer(SALE, id="deeds.txt", year=1987)])
    assert list(row) == [*COLUMNS, "year"]
    assert {key: value for key, value in row.items() if value is not None} == {
        **{"document": "deeds.txt", "sentence": 0, "id": "sell@8", "year": 1987},
        **{"predicate": "sold", "lemma": "sell", "sense": "sell.01", "kind": "verb"},
        **{"agent": "A widow", "patient": "the barn", "time": "in 1987", "negated": False},
        **{"text": SALE.text, "start": 8, "end": 12, "sentence_start": 0, "sentence_end": 30},
    }


@pytest.mark.parametrize(
    "labelled",
    [
        ("Ann sold the barn", "sell.01 [A0 Ann] [V sold] [A1 the barn]"),
        (
            "the barn has been sold by Ann",
            "have.01 [V has]",
            "be.03 [V been]",
            "sell.01 [A1 the barn] [V sold] [A0 by Ann]",
        ),
        ("Ann's sale of the barn", "sell.01 noun [A0 Ann's] [V sale] [A1 of the barn]"),
        ("Ann , who sold the\n  barn", "sell.01 [A0 Ann] [R-A0 who] [V sold] [A1 the barn]"),
        ("the , Ann sold , barn", "sell.01 [A1 the] [A0 Ann] [V sold] [C-A1 barn]"),
        (
            "Ann made a sale of the barn",
            "make.LV light verb [V made] [AM-PRR sale]",
            "sell.01 noun [A0 Ann] [AM-LVB made] [V sale] [A1 of the barn]",
        ),
    ],
)
def test_however_it_is_said_it_is_the_same_event(labelled):
    found = cells(rows(*labelled), "lemma", "agent", "patient", "within")
    assert found == [("sell", "Ann", "the barn", None)]


def test_nothing_is_lost_where_its_partner_is_missing():
    assert rows("who left", "leave.11 [R-A0 who] [V left]")[0]["agent"] == "who"
    assert rows("left town", "leave.11 [V left] [C-A1 town]")[0]["patient"] == "town"
    assert rows("took a nap", "take.LV light verb [V took] [AM-PRR nap]")[0]["action"] == "nap"


def test_arguments_that_share_a_name_share_a_cell():
    (row,) = rows(
        "Today we shut it down at noon",
        "shut_down.05 [AM-TMP Today] [V shut] [A1 it] [C-V down] [AM-TMP at noon]",
    )
    assert (row["predicate"], row["time"]) == ("shut down", "Today; at noon")


@pytest.mark.parametrize(
    ("labelled", "negated", "modal"),
    [
        (("We can't go", "go.02 [AM-MOD ca] [AM-NEG n't] [V go]"), True, "can"),
        (("We did not go", "do.01 [V did] [AM-NEG not]", "go.02 [V go]"), True, None),
        (("We did not but you go", "do.01 [V did] [AM-NEG not]", "go.02 [V go]"), False, None),
        (("We not only go", "go.02 [AM-NEG not] [V go]"), False, None),
        (
            ("We may have to go", "have.02 [V have]", "go.02 [AM-MOD may] [V go]"),
            False,
            "may have to",
        ),
        (
            (
                "We are going to take a trip",
                "be.03 [V are]",
                "go.04 [V going]",
                "take.LV light verb [V take] [AM-PRR trip]",
                "trip.03 noun [V trip]",
            ),
            False,
            "going to",
        ),
    ],
)
def test_negation_and_modals_reach_the_event(labelled, negated, modal):
    assert cells(rows(*labelled), "negated", "modal") == [(negated, modal)]


def test_an_event_is_within_the_narrowest_argument_around_it():
    found = rows(
        "Bo says Ann tried to sell",
        "say.01 [V says] [A1 Ann tried to sell]",
        "try.01 [A0 Ann] [V tried] [A1 to sell]",
        "sell.01 [A0 Ann] [V sell]",
    )
    say, attempt, _ = (row["id"] for row in found)
    expected = [(None, None), (say, "patient"), (attempt, "patient")]
    assert cells(found, "within", "within_role") == expected


@given(st.lists(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 6)), max_size=3), max_size=6))
def test_within_names_an_argument_around_the_event_and_never_goes_in_a_circle(spans):
    spans = [[(start, end) for start, end in taken if start < end] for taken in spans]
    predicates = [
        Predicate(((n, n + 1),), "x", "x.01", tuple(Argument("A1", *span) for span in taken))
        for n, taken in enumerate(spans)
    ]
    found = list(advsrl.events(answer(Sentence(tuple("abcdef"), tuple(predicates)))))
    index = {row["id"]: n for n, row in enumerate(found)}
    assert len(index) == len(predicates)

    def chain(n):
        seen = [n]
        while outer := found[seen[-1]]["within"]:
            assert index[outer] not in seen
            seen.append(index[outer])
        return seen

    for n, row in enumerate(found):
        around = [m for m, taken in enumerate(spans) if any(a <= n < b for a, b in taken)]
        assert (
            index[row["within"]] in around if row["within"] else all(n in chain(m) for m in around)
        )


def test_a_row_is_as_doubtful_as_its_most_doubtful_part():
    arguments = Argument("A0", 0, 1, 0.9), Argument("A1", 2, 3, 0.6)
    predicate = Predicate(((1, 2),), "see", "see.01", arguments, confidence=0.8)
    (row,) = advsrl.events(answer(Sentence(("I", "saw", "it"), (predicate,))))
    assert (row["confidence"], row["start"], row["text"]) == (0.6, None, "I saw it")


def test_ids_are_unique_in_a_document_that_comes_in_parts():
    later = replace(SALE, offsets=tuple((start + 100, end + 100) for start, end in SALE.offsets))
    twice = replace(SALE, predicates=SALE.predicates * 2)
    answers = [
        answer(SALE, later, id="a"),
        answer(SALE, id="a"),
        answer(twice, id="b"),
        answer(later, id="b", first_sentence=9),
        answer(SALE),
        answer(SALE)["sentences"][0],
    ]
    found = list(advsrl.events(answers))
    assert cells(found, "document", "sentence", "id") == [
        *[("a", 0, "sell@8"), ("a", 1, "sell@108"), ("a", 2, "sell@2:2")],
        *[("b", 0, "sell@8"), ("b", 0, "sell@8.1"), ("b", 9, "sell@108")],
        *[(4, 0, "sell@8"), (5, 0, "sell@0:2")],
    ]
    assert all(list(row) == list(COLUMNS) for row in found)


def test_the_users_keys_and_a_frames_elements_replace_no_column():
    frame = sentence("Ann read it", "Reading [Reader Ann] [V read] [Text it]")
    (row,) = advsrl.events(answer(frame, time="noon", reader=3, domain="mail"))
    assert (row["time"], row["document_time"], row["domain"]) == (None, "noon", "mail")
    assert (row["reader"], row["document_reader"]) == ("Ann", 3)
    assert (row["text"], row["role_text"]) == ("Ann read it", "it")


def test_answers_that_were_stored_give_the_same_rows(caplog):
    gift = sentence("sold to Bo", "sell.01 [V sold] [A2 to Bo]")
    stored = json.loads(json.dumps([{"error": "too long"}, answer(gift, id=7, error="in part")]))
    assert list(advsrl.events(stored)) == list(advsrl.events(answer(gift, id=7)))
    assert next(advsrl.events(stored))["recipient"] == "to Bo"
    assert "Not labelled, in document 0: too long" in caplog.text
    unnamed = json.loads(advsrl.FORMATS["srl_jsonl"].write(replace(SALE, extra={"Words": 1})))
    assert cells(advsrl.events(unnamed), "agent", "Words") == [("A widow", 1)]


def test_what_is_no_answer_is_refused():
    with pytest.raises(TypeError, match="expected the answers of a labeller, found 'It rained"):
        list(advsrl.events("It rained."))
    with pytest.raises(InputError, match="answer 2: it has no 'predicates'"):
        list(advsrl.events([answer(SALE), {"words": ["It", "rained"]}]))


@pytest.mark.parametrize(
    ("labelled", "negated"),
    [
        (("Nobody came", "come.01 [A1 Nobody] [V came]"), ["come"]),
        (("We saw no ships", "see.01 [A0 We] [V saw] [A1 no ships]"), ["see"]),
        (("It was seen by no one", "see.01 [V seen] [A0 by no one]"), ["see"]),
        (("At no time we left", "leave.11 [AM-TMP At no time] [V left]"), ["leave"]),
        (("No fewer than ten came", "come.01 [A1 No fewer than ten] [V came]"), []),
        (("Nothing but rain fell", "fall.01 [A1 Nothing but rain] [V fell]"), []),
        (("We said no", "say.01 [V said] [A1 no]"), []),
        (("We left with no coats", "leave.11 [V left] [AM-MNR with no coats]"), []),
        (("We sold it for nothing", "sell.01 [V sold] [A3 for nothing]"), []),
        (
            (
                "Bo said nobody came",
                "say.01 [V said] [A1 nobody came]",
                "come.01 [A1 nobody] [V came]",
            ),
            ["come"],
        ),
        (
            (
                "Nobody came, Bo said",
                "come.01 [A1 Nobody] [V came]",
                "say.01 [A1 Nobody came] [V said]",
            ),
            ["come"],
        ),
        (
            (
                "Nobody who saw it left",
                "see.01 [A0 Nobody] [R-A0 who] [V saw]",
                "leave.11 [A0 Nobody who saw it] [V left]",
            ),
            ["leave"],
        ),
        (
            (
                "We found nothing to eat",
                "find.01 [V found] [A1 nothing to eat]",
                "eat.01 [A1 nothing] [V eat]",
            ),
            ["find"],
        ),
    ],
)
def test_a_negative_argument_negates_the_event_of_its_clause(labelled, negated):
    assert [row["lemma"] for row in rows(*labelled) if row["negated"]] == negated


@pytest.mark.parametrize(
    ("sense", "role", "goal", "name"),
    [
        ("sell.01", "A2", "to Bo", "recipient"),
        ("sell.01", "A2", "into Asia", "destination"),
        ("toss.01", "AM-GOL", "on the shelf", "destination"),
        ("drive.01", "AM-GOL", "to Leeds", "destination"),
        ("drive.01", "AM-GOL", "to her", "recipient"),
        ("drive.01", "AM-GOL", "for a friend", "recipient"),
        ("Giving", "Recipient", "into good hands", "recipient"),
    ],
)
def test_a_goal_that_is_a_place_is_no_recipient(sense, role, goal, name):
    given = answer(sentence(f"did {goal}", f"{sense} [V did] [{role} {goal}]"))
    [row] = advsrl.events(given)
    assert {key: row[key] for key in ("recipient", "destination") if row[key]} == {name: goal}
    assert f"{name} ({role})" in as_readable(given["sentences"][0])
