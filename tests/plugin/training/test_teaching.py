import json

import pytest
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.predictors import Predictor

import advsrl
from advsrl.annotation import Sentence
from advsrl.formats import srl_jsonl
from advsrl.formats.rolesets import Roleset, write
from advsrl_plugin import InputError
from advsrl_plugin.archives import open_model
from advsrl_plugin.data.sentence_field import sentence_of
from advsrl_plugin.data.teaching import Teacher
from tests.helpers import DEV, FIXTURES, ROOT, TRAIN, read
from tests.plugin.helpers import config_file, epoch_metrics, prepare

TEXT = FIXTURES / "text"


def taught(job):
    sentences = map(sentence_of, job.trainer.data_loader.iter_instances())
    return [(s.words, s.predicates) for s in sentences if s.domain == "taught"]


@pytest.mark.parametrize("name", ["transformer", "transformer_adv"])
def test_the_text_gets_the_teachers_labels_once(tmp_path, bert, run, monkeypatch, name):
    teacher = run / "model.tar.gz"
    text = [Sentence(sentence.words) for sentence in read(TEXT, "srl_text")]
    expected = [(s.words, s.predicates) for s in advsrl.load(teacher, min_confidence=0).label(text)]
    assert any(predicate.arguments for _, predicates in expected for predicate in predicates)
    assert taught(prepare(tmp_path, bert, name, teacher=teacher, unlabelled=TEXT)) == expected
    monkeypatch.delattr(
        Teacher, "_labeller"
    )  # as after a kill, the labels come from the run's folder
    assert taught(prepare(tmp_path, bert, name, teacher=teacher, unlabelled=TEXT)) == expected


def test_beside_a_corpus_of_verbs_the_teacher_marks_verbs_alone(tmp_path, vectors):
    (text := tmp_path / "text.txt").write_text("The rejection surprised us, so we took a walk.")
    mixin = f"(import '{ROOT}/training_configs/lib/data.libsonnet').taught('small', '{text}')"
    [(words, predicates)] = taught(prepare(tmp_path, vectors, "he2017", mixin))
    assert [words[predicate.position] for predicate in predicates] == ["surprised", "took"]


def test_a_teacher_of_another_task_is_refused(tmp_path, bert, run):
    data = {"format": "conll2009", "train": "fixtures/conll2009/train", "unlabelled": TEXT}
    with pytest.raises(InputError, match="the teacher labels spans"):
        prepare(tmp_path, bert, "transformer", teacher=run / "model.tar.gz", **data)


def test_finetuning_a_model_folder_needs_nothing_but_text_and_a_teacher(allennlp, tmp_path, run):
    student = ROOT / "tests/stored/0.4.0-folder/model"
    arguments = ["--teacher", run / "model.tar.gz", "--unlabelled", TEXT, "--epochs", 1]
    allennlp("srl-finetune", student, "-s", tmp_path / "new", *arguments)
    before, after = advsrl.load(student), Predictor.from_path(tmp_path / "new/model.tar.gz")
    assert after.labeller.tables.tags[: len(before.tables.tags)] == before.tables.tags
    assert epoch_metrics(tmp_path / "new", "training_tag_loss")[0] > 0
    request = {"words": ["Investors", "want", "higher", "dividends"], "predicates": [1]}
    assert after.predict_json(request)["predicates"][0]["sense"] == "want.01"
    with pytest.raises(SystemExit, match="both --teacher and --unlabelled"):
        allennlp("srl-finetune", student, "-s", tmp_path / "other", "--unlabelled", TEXT)


@pytest.mark.parametrize("has_frame_files", [False, True])
def test_beside_frame_files_a_teachers_guess_is_no_roleset(tmp_path, bert, has_frame_files):
    (text := tmp_path / "text.txt").write_text("The clerks were glorping the letters.")
    (frames := tmp_path / "rolesets.jsonl").write_text(write(Roleset("perk.01", "", [], {})))
    reader = {"frames": frames} if has_frame_files else {}
    job = prepare(tmp_path, bert, "transformer", teacher="small", unlabelled=text, reader=reader)
    [(_, predicates)] = taught(job)
    assert predicates[-1].lemma.startswith("glorp")
    assert (predicates[-1].lemma in job.model.interpreter.tables.lexicon.lemmas) != has_frame_files


def test_the_shipped_students_config_goes_on_from_a_model_folder(tmp_path):
    files = {"srl_jsonl/train": TRAIN, "srl_jsonl/dev": DEV, "examples.jsonl": TRAIN}
    (tmp_path / "srl_jsonl").mkdir()
    for name, corpus in files.items():
        (tmp_path / name).write_text("".join(map(srl_jsonl.write, read(corpus))), "utf-8")
    (tmp_path / "rolesets.jsonl").write_text(write(Roleset("perk.01", "", [], {})))
    arguments = {"ewt": tmp_path, "propbank": tmp_path, "teacher": "small", "start": "small"}
    file = config_file(tmp_path, "shipped/small", sentences=7, **arguments)
    config = Params.from_file(file, json.dumps({"train_data_path.taught": str(TEXT)}))
    job = TrainModel.from_params(config, serialization_dir=str(tmp_path / "run"), local_rank=0)
    assert len(taught(job)) == 7
    weights = job.model.state_dict()
    for name, weight in open_model("small").model.encoder.state_dict().items():
        assert weights[f"encoder.{name}"].equal(weight)
