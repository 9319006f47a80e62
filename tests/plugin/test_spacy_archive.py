import shutil

import spacy

import advsrl_spacy  # noqa: F401 (without an install, spaCy has no entry point to find it by)


def test_a_pipeline_labels_with_an_archive_and_saves_a_copy(run, predictor, tmp_path):
    text, archive = "Investors want higher dividends.", tmp_path / "mine.tar.gz"
    shutil.copy(run / "model.tar.gz", archive)
    nlp = spacy.blank("en")
    nlp.add_pipe("advsrl", config={"archive": str(archive)})
    nlp.to_disk(tmp_path / "saved")
    archive.unlink()
    (found,) = spacy.load(tmp_path / "saved")(text)._.srl
    (expected,) = predictor.predict(text)["predicates"]
    assert [(a.label, a.span.text) for a in found.arguments] == [
        (a["role"], a["text"]) for a in expected["arguments"]
    ]
