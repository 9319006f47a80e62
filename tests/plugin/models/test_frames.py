import json
import shutil
from dataclasses import replace

import pytest
import spacy
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.predictors import Predictor

from advsrl.formats import srl_jsonl
from advsrl.formats.fitting import map_predicates
from advsrl.labelling.answers import Answer
from advsrl.labelling.requests import Request
from advsrl.scoring import FrameScorer
from advsrl.scoring.corpora import score_corpora
from advsrl_plugin import FORMATS, Predicate, Sentence
from tests.helpers import FIXTURES, read
from tests.plugin.helpers import train

FRAMES = FIXTURES / "framenet"
LEARN = "{data_loader+: {batch_sampler+: {min_batches: 15}}, trainer+: {optimizer+: {lr: 0.01}}}"
DONATING = '<frame name="Donating"><FE name="Donor"/><lexUnit name="donate.v"/></frame>'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("frames")


@pytest.fixture(scope="module")
def parser(folder, vectors):
    """Trained on a release whose frame file is gone afterwards."""
    shutil.copytree(FRAMES / "train", folder / "fulltext")
    (folder / "frame").mkdir()
    (folder / "frame/Donating.xml").write_text(DONATING)
    data = {"train": folder / "fulltext", "dev": FRAMES / "dev"}
    train(folder, vectors, "bigru_adv", LEARN, **data, epochs=7, hidden=32)
    shutil.rmtree(folder / "frame")
    return Predictor.from_path(folder / "run/model.tar.gz", import_plugins=False)


def test_raw_text_gets_targets_frames_and_elements(parser):
    [predicate] = parser.predict("Investors want higher dividends.")["predicates"]
    assert (predicate["lemma"], predicate["sense"]) == ("want.v", "Desiring")
    assert [(a["role"], a["text"]) for a in predicate["arguments"]] == [
        ("Experiencer", "Investors"),
        ("Event", "higher dividends"),
    ]


def test_no_element_lies_outside_its_frame_even_when_pushed_for_recall(parser):
    elements = {"Donating": {"Donor"}}
    for sentence in read(FRAMES / "train", "framenet"):
        for p in sentence.predicates or ():
            elements.setdefault(p.sense, set()).update(argument.role for argument in p.arguments)
    eager = type(parser)(parser._model, parser._dataset_reader, delta=-1.0)
    every_word = [
        Sentence(s.words, tuple(Predicate(((n, n + 1),)) for n in range(len(s.words))))
        for s in read(FRAMES / "dev", "framenet")
    ]
    found = [
        (p.sense, a.role)
        for s in eager.label(every_word)
        for p in s.predicates
        for a in p.arguments
    ]
    assert len(set(found)) > 20
    assert all(role in elements[frame] for frame, role in found)


def test_a_known_unit_evokes_its_own_frames_and_an_unknown_one_any(parser):
    def frame(unit):
        words = ("Investors", "want", "higher", "dividends", ".")
        return parser.label([Sentence(words, (Predicate(((1, 2),), unit),))])[0].predicates[0].sense

    assert [frame(unit) for unit in ("buy.v", "donate.v", "crave.v")] == [
        "Commerce_buy",
        "Donating",
        "Desiring",
    ]


def test_the_sweep_is_the_curve_and_its_best_delta_is_the_default(parser, folder):
    gold = read(FRAMES / "dev", "framenet")
    metrics = evaluate_from_archive(folder / "run/model.tar.gz", str(FRAMES / "dev"))
    for delta in (-0.6, 0.8):
        scorer = FrameScorer()
        predictor = type(parser)(parser._model, parser._dataset_reader, delta=delta)
        score_corpora(gold, predictor.label(gold), scorer)
        assert metrics[f"_recall@{delta:+g}"] == scorer.overall().recall
        assert metrics[f"_precision@{delta:+g}"] == scorer.overall().precision
    assert metrics["_recall@-0.6"] > metrics["_recall@+0.8"]
    assert metrics["f1"] == metrics["fmax"] <= metrics["frame_f1"] <= metrics["target_f1"]
    best = json.loads((folder / "run/metrics.json").read_text())["best_validation_best_delta"]
    assert parser._model.roles.delta.item() == pytest.approx(best)


def test_a_layout_that_cannot_hold_an_element_still_gets_the_sentence(parser, caplog):
    writer = type(parser)(parser._model, parser._dataset_reader, output_format="calor")
    on_target = {"tokens": [0, 1], "sense": "Food", "arguments": [{"role": "X", "tokens": [0, 1]}]}
    sentence = srl_jsonl.from_json({"words": ["Soup"], "predicates": [on_target]})
    assert "B:Food:TARGET" in writer.dump_line(
        Answer.to(Request([sentence]), [sentence], True, writer.labeller.glossary)
    )
    assert "Simplified for calor" in caplog.text


def test_the_best_delta_reaches_the_archive(tmp_path, vectors):
    predictor = train(tmp_path, vectors, "bigru", "{model+: {deltas: [0.35]}}")
    assert predictor._model.roles.delta.item() == pytest.approx(0.35)


def test_partial_annotation_takes_candidates_from_the_lexicon(tmp_path, vectors):
    def without_desiring(p):
        return replace(p, sense="OTHER", arguments=()) if p.sense == "Desiring" else p

    sentences = [map_predicates(s, without_desiring) for s in read(FRAMES / "train", "framenet")]
    path = tmp_path / "train.conll"
    path.write_text("".join(map(FORMATS["calor"].write, sentences)), encoding="utf-8")
    predictor = train(tmp_path, vectors, "bigru", format="calor", train=path, dev=None)
    answer = predictor.predict("They want what she bought, zorked and sends, and set up a shop.")
    assert [p["text"] for p in answer["predicates"]] == ["bought", "sends", "set up"]
    examined = predictor.predict_json({"words": ["We", "want"], "predicates": [1]})
    assert [(p["sense"], p["arguments"]) for p in examined["predicates"]] == [("OTHER", [])]


def test_a_model_of_corpus_features_refuses_text_without_them(tmp_path, vectors):
    predictor = train(tmp_path, vectors, "source_labeler", feature_source="corpus")
    assert predictor.label(read(FIXTURES / "conll2009/dev", "conll2009"))[0].is_labelled
    answer = predictor.predict_json(predictor.load_line('{"sentence": "We go."}'))
    assert "reads the features ['lemma', 'pos']" in answer["error"]


def test_a_spacy_pipeline_gives_the_features_in_training_and_in_prediction(tmp_path, vectors):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "X"})
    ruler.add([[{"IS_PUNCT": True}]], {"POS": "PUNCT"})
    nlp.to_disk(tmp_path / "nlp")
    options = {"feature_source": tmp_path / "nlp", "features": {"pos": 4}}
    predictor = train(tmp_path, vectors, "bigru", **options)
    assert {"X", "PUNCT"} < set(predictor._model.vocab.get_token_to_index_vocabulary("pos"))
    assert predictor.predict("We go.")["features"] == {"pos": ["X", "X", "PUNCT"]}
    with pytest.raises(ValueError, match=r"\['deprel'\], and the pipeline .* does not give"):
        train(tmp_path / "nlp", vectors, "bigru", **{**options, "features": {"deprel": 4}})
