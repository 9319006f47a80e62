import json

import pytest
from allennlp.predictors import Predictor
from allennlp_models.structured_prediction.predictors.srl import SemanticRoleLabelerPredictor

from advsrl.formats import srl_jsonl
from tests.helpers import DEV, TRAIN, read, roles


def test_a_raw_sentence(predictor):
    answer = predictor.predict_json({"sentence": " Investors  want higher dividends.", "id": "a1"})
    [predicate] = answer["predicates"]
    assert answer["id"] == "a1"
    assert answer["words"] == ["Investors", "want", "higher", "dividends", "."]
    assert (predicate["text"], predicate["chars"], predicate["sense"]) == (
        "want",
        [12, 16],
        "want.01",
    )
    assert [(a["role"], a["text"], a["tokens"], a["chars"]) for a in predicate["arguments"]] == [
        ("A0", "Investors", [0, 1], [1, 10]),
        ("A1", "higher dividends", [2, 4], [17, 33]),
    ]
    assert all(0.3 < item["confidence"] <= 1 for item in [predicate, *predicate["arguments"]])
    assert answer["verbs"] == [
        {
            "verb": "want",
            "description": "[ARG0: Investors] [V: want] [ARG1: higher dividends] .",
            "tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"],
        }
    ]


def test_words_with_and_without_predicates(predictor):
    words = ["Investors", "want", "higher", "dividends", "."]
    found = predictor.predict_tokenized(words)
    assert roles(found) == roles(predictor.predict_json({"words": words, "predicates": [1]}))
    assert predictor.predict_json({"words": words, "predicates": []})["verbs"] == []
    forced = predictor.predict_json({"words": words, "predicates": [3]})
    assert forced["verbs"][0]["tags"][3].endswith("-V")


def test_curly_quotes_are_read_as_straight_ones(predictor):
    curly, straight = (
        predictor.predict_json({"words": ["we", word, "going"], "predicates": [1]})
        for word in ("\u2019re", "'re")
    )
    assert roles(curly) == roles(straight)
    assert curly["predicates"][0]["lemma"] == "be"


def test_an_unseen_verb_gets_a_lemma_and_a_sense(predictor):
    answer = predictor.predict_json({"words": ["We", "blorfed", "it"], "predicates": [1]})
    [predicate] = answer["predicates"]
    assert predicate["lemma"].startswith("blorf")
    assert predicate["sense"].startswith(predicate["lemma"] + ".0")


def test_offsets_in_a_document_index_the_input(predictor):
    text = "🎉 Results\r\n\r\nThe bank  raised\tits rates. Chop the\nonions finely!  "
    answer = predictor.predict_json({"text": text, "id": 7})
    assert answer["id"] == 7
    assert [s["text"] for s in answer["sentences"]] == [
        "🎉 Results",
        "The bank  raised\tits rates.",
        "Chop the\nonions finely!",
    ]
    spans = [x for s in answer["sentences"] for p in s["predicates"] for x in [p, *p["arguments"]]]
    assert len(spans) >= 4
    assert all(text[slice(*span["chars"])] == span["text"] for span in spans)


@pytest.mark.parametrize(
    "request_",
    [
        {"sentence": ""},
        {"sentence": " \n"},
        {"words": []},
        {"sentence": "x" * 2000},
        {"sentence": "\0"},
    ],
    ids=lambda request: str(request)[:20],
)
def test_odd_sentences_get_an_answer(predictor, request_):
    answer = predictor.predict_json(request_)
    assert len(answer["verbs"]) == len(answer["predicates"]) <= len(answer["words"])


def test_a_batch_gives_what_its_sentences_give_alone(predictor):
    requests = [{"words": list(sentence.words)} for sentence in read(DEV)]
    requests.insert(3, {"sentence": "She sent a card and " * 40})
    answers = predictor.predict_batch_json(requests)
    alone = [predictor.predict_json(request) for request in requests]
    assert [answer["words"] for answer in answers] == [answer["words"] for answer in alone]
    assert list(map(roles, answers)) == list(map(roles, alone))


def test_answers_are_training_data_and_spelt_as_allennlp_models_does(predictor):
    for answer in predictor.predict_batch_json(
        [{"sentence": " ".join(s.words)} for s in read(DEV)]
    ):
        sentence = srl_jsonl.from_json(json.loads(json.dumps(answer)))
        for argument in (a for predicate in answer["predicates"] for a in predicate["arguments"]):
            del argument["name"]  # like `verbs`, it follows from the rest
        assert {**srl_jsonl.to_json(sentence), "verbs": answer["verbs"]} == answer
        for verb in answer["verbs"]:
            expected = SemanticRoleLabelerPredictor.make_srl_string(answer["words"], verb["tags"])
            assert verb["description"] == expected


def test_delta_trades_recall_for_precision(archive):
    def tokens_in_arguments(delta):
        labelled = Predictor.from_archive(archive, extra_args={"delta": delta}).label(read(DEV))
        return sum(a.end - a.start for s in labelled for p in s.predicates for a in p.arguments)

    assert tokens_in_arguments(-0.9) > tokens_in_arguments(0) > tokens_in_arguments(0.9)


def test_min_confidence_leaves_out_the_less_likely_arguments(archive):
    def confidences(least):
        predictor = Predictor.from_archive(archive, extra_args={"min_confidence": least})
        labelled = predictor.label(read(DEV))
        return [a.confidence for s in labelled for p in s.predicates for a in p.arguments]

    every = confidences(0)
    assert every != confidences(0.7) == [confidence for confidence in every if confidence >= 0.7]


def test_constraints_can_be_lifted(archive):
    words = [word for sentence in read(TRAIN)[:6] for word in sentence.words]

    def most_of_one_core_role(**constraints):
        predictor = Predictor.from_archive(archive, extra_args={"constraints": constraints})
        verbs = predictor.predict_tokenized(words)["verbs"]
        return max(verb["tags"].count(tag) for verb in verbs for tag in ("B-ARG0", "B-ARG1"))

    assert most_of_one_core_role() == 1 < most_of_one_core_role(unique_core_roles=False)


def test_bad_requests_and_arguments_raise(predictor, archive):
    with pytest.raises(ValueError, match="out of range"):
        predictor.predict_json({"words": ["Go"], "predicates": [1]})
    with pytest.raises(ValueError, match="the limit is 2000"):
        predictor.predict("a " * 2001)
    with pytest.raises(ValueError, match="output_format must be"):
        Predictor.from_archive(archive, extra_args={"output_format": "xml"})
