"""lib/robust.libsonnet, in `transformer_adv` and added to other configs."""

import json

import pytest
import torch
from advsrl_plugin.models.teacher import Teacher
from allennlp.common.checks import ConfigurationError

from advsrl_plugin import InputError
from tests.helpers import DEV, FIXTURES, ROOT
from tests.plugin.helpers import epoch_metrics, prepare, train, with_trees

TEXT = FIXTURES / "text"
ROBUST = f"(import '{ROOT}/training_configs/lib/robust.libsonnet')"
RECIPE = f"{ROBUST}.recipe(unlabelled='{TEXT}')"
MARKED = f"{ROBUST}.recipe(unlabelled='{FIXTURES}/conll2009/dev')"


@pytest.mark.parametrize("name", ["transformer", "he2017_adv", "bigru", "source_labeler"])
def test_one_line_adds_it_to_other_configs(tmp_path, vectors, bert, name):
    predictor = train(tmp_path, bert if name == "transformer" else vectors, name, MARKED, epochs=2)
    first, last = (json.loads(f.read_text()) for f in sorted(tmp_path.glob("run/metrics_epoch_*")))
    assert "training_teacher_loss" not in first
    assert last["training_teacher_loss"] > 0
    assert predictor.predict_json({"words": ["We", "sold", "it"], "predicates": [1]})["verbs"]


@pytest.mark.parametrize("name", ["adan", "kim2016"])
def test_target_text_given_twice_is_refused_and_not_read_as_labelled(tmp_path, vectors, name):
    with pytest.raises(RuntimeError, match="has unlabelled text already"):
        prepare(tmp_path, vectors, name, MARKED)
    reader = prepare(tmp_path, vectors, name, f"{ROBUST}.recipe()").trainer.data_loader.reader
    inner = {"labelled": str(FIXTURES / "conll2009/train"), "unlabelled": str(TEXT)}
    with pytest.raises(InputError, match="only once"):
        list(reader.read({"labelled": inner, "unlabelled": str(TEXT)}))


@pytest.mark.parametrize("dev", [DEV, None])
def test_the_margin_raises_the_training_loss_if_dev_data_can_calibrate(tmp_path, bert, dev):
    job = prepare(tmp_path, bert, "transformer_adv", dev=dev)
    batch, model = next(iter(job.trainer.data_loader)), job.model.eval()
    words, mask = model.encode_words(batch["tokens"])
    [rows] = model._groups(batch["annotation"].sentences, mask)
    scores = model.score(words, rows).roles
    plain, training = (model.roles.train(mode).loss(scores, rows) for mode in (False, True))
    assert training > plain + 1 if dev else training == plain


def test_trees_are_learnt_where_there_are_any_and_prediction_needs_none(tmp_path, bert):
    quick = "{trainer+: {optimizer+: {lr: 0.02}, learning_rate_scheduler: null}}"
    data = with_trees(tmp_path)
    predictor = train(tmp_path, bert, "transformer_adv", quick, train=data, epochs=2)
    losses = epoch_metrics(tmp_path / "run", "training_syntax_loss")
    assert losses[1] < 0.9 * losses[0]
    assert len(predictor._model.scaffold.far_ends) == 2
    assert predictor.predict_json({"words": ["We", "sold", "it"], "predicates": [1]})["verbs"]
    (tmp_path / "none").mkdir()
    assert prepare(tmp_path / "none", bert, "transformer_adv").model.scaffold is None


@pytest.fixture(params=["transformer", "he2017"])
def job(request, tmp_path, vectors, bert):
    source = bert if request.param == "transformer" else vectors
    return prepare(tmp_path, source, request.param, MARKED)


def teacher_for(job, **settings):
    """It equals its student, which has no dropout."""
    teacher = Teacher(job.model.eval(), **{"weight": 1, "temperature": 1, **settings})
    teacher.follow(1.0)
    batch = next(iter(job.trainer.data_loader))
    return teacher, batch["tokens"], batch["annotation"].sentences


def test_the_student_learns_only_from_what_it_answers_differently(job):
    def pull(**settings):
        teacher, tokens, sentences = teacher_for(job, **settings)
        lesson = teacher.prepare(tokens, sentences)
        words, mask = job.model.encode_words(lesson.tokens)
        [rows] = job.model._groups(lesson.sentences, mask)
        scores = job.model.score(words, rows).roles
        [gradient] = torch.autograd.grad(lesson.loss(scores, rows), scores)
        is_target = torch.tensor([s.is_target_text for s in rows.sentences])
        assert not gradient[~is_target].any()
        return gradient[is_target].abs().sum()

    assert pull(hidden_share=0) < 0.02 * min(
        pull(hidden_share=1), pull(hidden_share=0, temperature=0.5)
    )


def test_hiding_takes_target_words_alone_and_spares_predicates(job):
    teacher, tokens, sentences = teacher_for(job, hidden_share=1)
    [before], [after] = tokens.values(), teacher.prepare(tokens, sentences).tokens.values()
    for row, sentence in enumerate(sentences):
        if "pieces" in before:
            counts = before["counts"][row].tolist()
            own = (t["pieces"][row, : sum(counts)].split(counts) for t in (before, after))
        else:
            own = (t["vectors"][row] for t in (before, after))
        changed = {n for n, pair in enumerate(zip(*own, strict=True)) if not torch.equal(*pair)}
        expected = set(range(len(sentence.words))) - {p.position for p in sentence.predicates}
        if not sentence.is_target_text:
            assert not changed
        elif "pieces" in before:
            assert changed == expected
        else:  # a word without a vector is zero already
            assert changed == {n for n in expected if before["vectors"][row, n].any()}


def test_the_teacher_is_a_running_mean(job):
    teacher = teacher_for(job, hidden_share=0)[0]
    start = job.model.roles.output.bias.detach().clone()
    for _ in range(2):
        job.model.roles.output.bias.data += 1
        teacher.follow(0.5)
    torch.testing.assert_close(teacher.mean.roles.output.bias, start + 1.25)


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (RECIPE + "+ {model+: {detector:: null}}", "needs a detector"),
        (f"{ROBUST}.teacher('{TEXT}')", 'needs "crf"'),
    ],
)
def test_what_the_teacher_lacks_is_said_before_training(tmp_path, vectors, extra, cause):
    job = prepare(tmp_path, vectors, "he2017", extra)
    with pytest.raises(ConfigurationError, match=cause):
        job.run()
    assert job.trainer._total_batches_completed == 0
