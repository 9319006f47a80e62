import json
import pickle
import shutil
import subprocess
import sys
from importlib.metadata import entry_points

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import advsrl_spacy  # noqa: F401 (without an install, spaCy has no entry point to find it by)
from advsrl.formats import rolesets
from advsrl.formats.rolesets import Role, Roleset
from advsrl.loading import locate
from tests.helpers import ROOT

TEXT = "Investors want higher dividends."


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("advsrl", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def found(doc):
    return [
        (
            p.predicate.text,
            p.sense,
            [(a.label, a.name, a.span.start_char, a.span.text) for a in p.arguments],
        )
        for p in doc._.srl
    ]


def test_pipe_gives_what_the_labeller_gives(nlp, small):
    texts = ["The bank  raised its rates.\n\nChop the onions.", "", "Investors want dividends."]
    for text, doc in zip(texts, nlp.pipe(texts, batch_size=2), strict=True):
        assert found(doc) == [
            (
                p["text"],
                p["sense"],
                [(a["role"], a["name"], a["chars"][0], a["text"]) for a in p["arguments"]],
            )
            for sentence in small(text)["sentences"]
            for p in sentence["predicates"]
        ]
        assert bool(found(doc)) == bool(text)


def test_the_docs_own_sentences_are_kept(nlp):
    words = ["Investors", "want", "higher", "dividends"]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, True, False]))
    assert all(a.span.sent == p.predicate.sent for p in doc._.srl for a in p.arguments)
    assert doc._.srl


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))


def through_json(doc):
    data = pickle.loads(pickle.dumps(doc.to_json(underscore=["srl"])))
    assert json.loads(json.dumps(doc.to_json(underscore=["srl"]))) == data
    return Doc(spacy.blank("en").vocab).from_json(data)


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        through_docbin,
        through_json,
    ],
)
def test_a_doc_keeps_its_roles(nlp, copy):
    doc = nlp(TEXT)
    assert found(copy(doc)) == found(doc) != []
    assert copy(doc)._.srl == doc._.srl


def test_roles_outlast_retokenising(nlp):
    before = found(doc := nlp(TEXT))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert found(doc) == before


def test_a_doc_that_release_0_3_stored(nlp):
    doc = nlp.make_doc(TEXT)
    doc.user_data["._.", "srl_proposition", 10, 14] = ("want.01", 0.9, [("A0", -10, -1, 0.8)])
    assert found(doc) == [("want", "want.01", [("A0", None, 0, "Investors")])]


def test_a_saved_pipeline_needs_nothing_from_outside(tmp_path):
    outside, saved = tmp_path / "outside", tmp_path / "saved"
    shutil.copytree(locate("small"), outside / "model")
    roleset = Roleset("want.01", "", [], {"A0": Role("PAG", "who wishes")})
    (outside / rolesets.FILE_NAME).write_text(rolesets.write(roleset))
    nlp = pipeline(model=str(outside / "model"), options={"rolesets": str(outside)})
    before = nlp(TEXT)._.srl
    assert before[0].arguments[0].description == "who wishes"
    nlp.to_disk(saved)
    shutil.rmtree(outside)
    spacy.load(saved).to_disk(saved)
    assert spacy.load(saved.rename(tmp_path / "moved"))(TEXT)._.srl == before


def test_the_older_config():
    nlp = pipeline(archive=str(locate("small")), cuda_device=-1, options={"min_confidence": 1})
    assert found(nlp(TEXT))[0] == ("want", "want.01", [])
    with pytest.raises(ValueError, match="give one of them"):
        pipeline(archive="a", model="b")


@pytest.mark.slow
def test_two_processes(nlp):
    texts = [TEXT, "Chop the onions.", ""] * 2
    alone = [doc._.srl for doc in nlp.pipe(texts)]
    assert [doc._.srl for doc in nlp.pipe(texts, n_process=2, batch_size=2)] == alone


def test_roles_move_along_when_docs_are_joined_and_cut(nlp):
    first, second = nlp.pipe(["Chop the onions.", "Investors want higher dividends."])
    joined = Doc.from_docs([first, second])
    assert [p.predicate.text for p in joined._.srl] == [p[0] for p in found(first) + found(second)]
    assert found(joined[len(first) :].as_doc(copy_user_data=True)) == found(second)


def test_a_sentence_past_the_limit_costs_no_other_its_roles(nlp, caplog):
    words = ["a"] * 2001 + TEXT.split()
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[n in (0, 2001) for n in range(len(words))]))
    assert "want" in [p.predicate.text for p in doc._.srl]
    assert "the limit is 2000" in caplog.text


@pytest.mark.slow
def test_the_factory_loads_nothing_until_it_is_used(tmp_path):
    is_installed = bool(entry_points(group="spacy_factories", name="advsrl"))
    code = "import sys, spacy" + ("" if is_installed else ", advsrl_spacy")
    code += "; print(spacy.blank('en').has_factory('advsrl'), *sys.modules)"
    folder = tmp_path if is_installed else ROOT
    output = subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True).split()
    assert output[0] == "True"
    assert not {"advsrl", "allennlp", "onnxruntime"} & set(output)
