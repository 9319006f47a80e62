"""The `Labeller`, with the shipped small model."""

import json
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import advsrl
from advsrl.formats import srl_jsonl
from tests.helpers import DEV, TRAIN, read

WORDS = [list(sentence.words) for sentence in read([TRAIN, DEV])]
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 9)
    | st.floats()
    | st.sampled_from(["", "Go", "\ud83d"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                sorted(
                    srl_jsonl.RESERVED_KEYS.union(
                        ["tokens", "pieces", "arguments", "role", "head", "x"]
                    )
                )
            ),
            inner,
            max_size=3,
        )
    ),
)


def predicates(labeller, text):
    return {p["text"]: p for p in labeller({"sentence": text})["predicates"]}


def test_a_verb_that_the_corpus_lacks_has_its_roleset(small):
    assert predicates(small, "Reviewers praised the novel.")["praised"]["sense"] == "praise.01"


def test_a_split_phrasal_verb_is_one_predicate(small):
    [predicate] = predicates(small, "A clerk tipped the police off.").values()
    assert (predicate["sense"], predicate["kind"]) == ("tip_off.04", "verb")
    assert (predicate["chars"], predicate["particle"]["chars"]) == ([8, 14], [26, 29])


def test_a_noun_is_a_predicate_unless_verbs_alone_are_wanted(small):
    text = "The board's rejection of the offer surprised nobody."
    noun = predicates(small, text)["rejection"]
    assert (noun["sense"], noun["kind"]) == ("reject.01", "noun")
    assert {a["role"]: a["text"] for a in noun["arguments"]}["A1"] == "of the offer"
    assert list(predicates(advsrl.load(verbs_only=True), text)) == ["surprised"]


def test_adjectives_and_light_verbs_say_what_they_are(small):
    found = predicates(small, "We made a decision, and she was happy.")
    assert [found[word]["kind"] for word in ("made", "happy")] == ["light verb", "adjective"]


def test_an_argument_has_its_head_word(small):
    arguments = predicates(small, "They slept in the old mill.")["slept"]["arguments"]
    assert [(a["text"], a["head"]["text"]) for a in arguments][-1] == ("in the old mill", "mill")


def test_given_predicates_are_answered_in_their_order_and_at_their_places(small):
    answer = small({"words": ["She", "gave", "up", "and", "left", "."], "predicates": [4, 1, 0, 4]})
    assert [p["tokens"] for p in answer["predicates"]] == [[4, 5], [1, 2], [0, 1], [4, 5]]


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4), min_size=2, max_size=8))
def test_a_sentence_gets_the_same_answer_alone_and_in_any_batch(small, groups):
    requests = [{"words": [word for words in group for word in words]} for group in groups]
    assert list(small.pipe(requests)) == [small(request) for request in requests]


def test_a_long_sentence_is_labelled_to_its_end(small):
    words = ("the bank raised its rates and " * 99 + "the chef sold the old mill").split()
    [last] = small({"words": words, "predicates": [596]})["predicates"]
    assert [(a["text"], a["head"]["tokens"]) for a in last["arguments"]][-1] == (
        "the old mill",
        [599, 600],
    )


def test_pipe_streams_and_keeps_the_order(small):
    endless = ({"id": n, "words": ["Go"], "predicates": []} for n in count())
    assert [answer["id"] for answer in islice(small.pipe(endless), 1500)] == list(range(1500))


@pytest.mark.parametrize("request_", [{"sentence": "Go."}, {"text": "Go."}, {"words": ["Go"]}])
def test_keys_of_the_users_own_reach_the_answer_which_stays_training_data(small, request_):
    mine = {"url": "a", "meta": {"n": [1]}, "sentence_id": 4, "uid": None, "context": "c"}
    answer = json.loads(json.dumps(small(request_ | mine)))
    assert {key: answer[key] for key in mine} == mine
    assert [sentence.extra for sentence in srl_jsonl.sentences_of(answer)] == [mine]


@pytest.mark.parametrize("key", ["predicate", "Predicates", "sentense", "offset", "verbs"])
def test_a_likely_misspelling_is_an_error(small, key):
    with pytest.raises(ValueError, match=key):
        small({"sentence": "Go.", key: [0]})


@settings(max_examples=300)
@given(JSON, st.sampled_from([{}, {"words": ["We", "go"]}, {"text": "We go."}]))
def test_a_damaged_request_gets_an_answer_or_a_value_error(small, damage, base):
    try:
        answer = small(base | damage if isinstance(damage, dict) else damage)
    except ValueError as error:
        answer = str(error)
    assert answer


@pytest.mark.parametrize(
    "options", [{"delta": 2}, {"min_confidence": "x"}, {"constraints": {"x": 1}}]
)
def test_a_bad_option_is_refused_at_once(options):
    with pytest.raises(advsrl.InputError, match=next(iter(options)).removesuffix("s")):
        advsrl.load(**options)


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("Shares fell sharply on Monday.", "fell", "fall"),
        ("They had to fell the oak.", "fell", "fell"),
        ("Police shot the suspect.", "shot", "shoot"),
        ("He bore the cost.", "bore", "bear"),
        ("The dog bit the postman.", "bit", "bite"),
        ("We fought for years.", "fought", "fight"),
        ("The bank withheld the payment.", "withheld", "withhold"),
        ("She lay on the sofa.", "lay", "lie"),
        ("Hens lay eggs.", "lay", "lay"),
        ("She did not found the firm.", "found", "found"),
        ("She has not found the key.", "found", "find"),
        ("They resent the delay.", "resent", "resent"),
        ("I am broke.", "broke", "broke"),
        ("Its a great place.", "Its", "be"),
        ("Gimme the keys.", "Gim", "give"),
    ],
)
def test_an_irregular_verb_has_its_own_lemma(small, text, word, lemma):
    assert predicates(small, text)[word]["lemma"] == lemma


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("makin", "make"),
        ("takin", "take"),
        ("runnin", "run"),
        ("hopin", "hope"),
        ("hoppin", "hop"),
        ("singin", "sing"),
        ("dyin", "die"),
    ],
)
def test_a_verb_without_its_last_g_has_its_own_lemma(small, word, lemma):
    assert predicates(small, f"They were {word}' all day long.")[word]["lemma"] == lemma


@pytest.mark.parametrize("verb", ["begin", "win", "sin", "grin", "spin"])
def test_a_verb_that_ends_in_in_has_lost_no_g(small, verb):
    assert predicates(small, f"They will {verb} again.")[verb]["lemma"] == verb


@pytest.mark.parametrize("text", ["You're late.", "He's my brother.", "There's a problem."])
def test_a_contraction_needs_no_apostrophe(small, text):
    def senses(text):
        return [predicate["sense"] for predicate in predicates(small, text).values()]

    assert senses(text.replace("'", "")) == senses(text) != []
