"""lib/robust.libsonnet, in `transformer` and added to other configs."""

import pytest

from advsrl.labelling.propositions import Propositions
from advsrl_plugin import InputError
from tests.helpers import DEV, FIXTURES, ROOT
from tests.plugin.helpers import epoch_metrics, prepare, train, with_trees

TEXT = FIXTURES / "text"
ROBUST = f"(import '{ROOT}/training_configs/lib/robust.libsonnet')"
MARKED = (
    f"(import '{ROOT}/training_configs/lib/data.libsonnet').unlabelled('{FIXTURES}/conll2009/dev')"
)


@pytest.mark.parametrize("name", ["he2017_adv", "bigru", "source_labeler"])
def test_one_line_adds_it_to_other_configs(tmp_path, vectors, name):
    predictor = train(tmp_path, vectors, name, f"{ROBUST}.recipe()")
    assert predictor.labeller.tables.crf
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
    job = prepare(tmp_path, bert, "transformer", dev=dev)
    batch, model = next(iter(job.trainer.data_loader)), job.model.eval()
    [rows] = Propositions.split(batch["annotation"].sentences)
    scores = model.score(model.encode(batch["tokens"])[0], rows).roles
    plain, training = (model.roles.train(mode).loss(scores, rows) for mode in (False, True))
    assert training > plain + 1 if dev else training == plain


def test_trees_are_learnt_where_there_are_any_and_prediction_needs_none(tmp_path, bert):
    quick = "{trainer+: {optimizer+: {lr: 0.02}, learning_rate_scheduler: null}}"
    data = with_trees(tmp_path)
    predictor = train(tmp_path, bert, "transformer", quick, train=data, epochs=2)
    losses = epoch_metrics(tmp_path / "run", "training_syntax_loss")
    assert losses[1] < 0.9 * losses[0]
    assert len(predictor._model.scaffold.far_ends) == 2
    assert predictor.predict_json({"words": ["We", "sold", "it"], "predicates": [1]})["verbs"]
    (tmp_path / "none").mkdir()
    assert prepare(tmp_path / "none", bert, "transformer").model.scaffold is None
