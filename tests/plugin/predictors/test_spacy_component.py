import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc


@pytest.fixture(scope="module")
def nlp(run):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("advsrl", config={"archive": str(run / "model.tar.gz")})
    return pipeline


def found(doc):
    return [
        (
            p.predicate.text,
            p.sense,
            [(a.label, a.span.start_char, a.span.text) for a in p.arguments],
        )
        for p in doc._.srl
    ]


def test_pipe_gives_what_the_predictor_gives(nlp, predictor):
    texts = ["The bank  raised its rates.\n\nChop the onions.", "", "Investors want dividends."]
    for text, doc in zip(texts, nlp.pipe(texts, batch_size=2), strict=True):
        assert found(doc) == [
            (p["text"], p["sense"], [(a["role"], a["chars"][0], a["text"]) for a in p["arguments"]])
            for sentence in predictor.predict_json({"text": text})["sentences"]
            for p in sentence["predicates"]
        ]
        assert bool(found(doc)) == bool(text)


def test_the_docs_own_sentences_are_kept(nlp):
    words = ["Investors", "want", "higher", "dividends"]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, True, False]))
    assert all(a.span.sent == p.predicate.sent for p in doc._.srl for a in p.arguments)
    assert doc._.srl


def test_docs_and_pipelines_can_be_saved(nlp, tmp_path):
    doc = nlp("Investors want higher dividends.")
    assert found(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == found(doc) != []
    nlp.to_disk(tmp_path)
    assert found(spacy.load(tmp_path)(doc.text)) == found(doc)


def test_roles_move_along_when_docs_are_joined_and_cut(nlp):
    first, second = nlp.pipe(["Chop the onions.", "Investors want higher dividends."])
    joined = Doc.from_docs([first, second])
    assert [p.predicate.text for p in joined._.srl] == ["Chop", "want"]
    assert found(joined[len(first) :].as_doc(copy_user_data=True)) == found(second)


def test_a_sentence_past_the_limit_costs_no_other_its_roles(nlp, caplog):
    doc = nlp("a " * 2001 + "\n\nInvestors want higher dividends.")
    assert [p.predicate.text for p in doc._.srl] == ["want"]
    assert "the limit is 2000" in caplog.text


def test_the_entry_point_is_found_and_loads_nothing_until_it_is_used(tmp_path):
    code = "import sys, spacy; print(spacy.blank('en').has_factory('advsrl'), *sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert output[0] == "True"
    assert "allennlp" not in output
