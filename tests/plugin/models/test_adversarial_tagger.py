import json
import math
from copy import deepcopy
from dataclasses import replace

import pytest
import torch
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.commands.train import train_model
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch

from advsrl.scoring.corpora import score_corpora
from advsrl.scoring.spans import SpanScorer
from advsrl_plugin import FORMATS, Argument, Constraints, Predicate, Sentence
from tests.helpers import DEV, TRAIN, read
from tests.plugin.helpers import epoch_metrics, tiny_config


def batch_of(archive, sentences):
    instances = [archive.dataset_reader.text_to_instance(sentence) for sentence in sentences]
    for instance in instances:
        archive.dataset_reader.apply_token_indexers(instance)
        instance.index_fields(archive.model.vocab)
    return Batch(instances).as_tensor_dict()


def test_learns_roles_predicates_and_senses(run):
    metrics = evaluate_from_archive(run / "model.tar.gz", str(TRAIN))
    assert min(metrics["f1"], metrics["predicate_f1"], metrics["sense_accuracy"]) > 0.8


def test_the_training_metric_is_the_score_of_the_predictions(run, predictor, tmp_path):
    scorer = SpanScorer()
    score_corpora(read(DEV), predictor.label(read(DEV)), scorer)
    metrics = json.loads((run / "metrics.json").read_text())
    assert 0 < scorer.overall().f1 < 1
    assert metrics["best_validation_fmax"] == pytest.approx(scorer.overall().f1)
    evaluated = evaluate_from_archive(
        run / "model.tar.gz", str(DEV), predictions_output_file=str(tmp_path / "out")
    )
    assert evaluated["f1"] == metrics["best_validation_fmax"]
    assert evaluated["lambda"] == metrics["best_validation_lambda"]
    assert {"tag_loss", "domain_loss", "domain_accuracy", "domain_majority"} <= set(evaluated)


def test_predictions_do_not_depend_on_the_gold_answers(predictor):
    gold = read(DEV)
    blind = [
        replace(s, predicates=tuple(Predicate(p.target, p.lemma) for p in s.predicates))
        for s in gold
    ]
    assert predictor.label(blind) == predictor.label(gold)


def test_labels_that_training_never_saw_are_misses(run, tmp_path):
    predicate = Predicate(((0, 1),), "zoom", "zoom.77", (Argument("AM-NEW", 1, 2),))
    path = tmp_path / "new.txt"
    path.write_text(FORMATS["conll2005"].write(Sentence(("Zoom", "in"), (predicate,))))
    metrics = evaluate_from_archive(run / "model.tar.gz", str(path))
    assert (metrics["recall"], metrics["sense_accuracy"]) == (0, 0)
    assert math.isfinite(metrics["loss"])


def test_every_parameter_gets_a_gradient_and_a_batch_needs_no_predicate(archive):
    model = archive.model
    try:
        loss = model.train()(**batch_of(archive, read(DEV)))["loss"]
        assert all(grad.any() for grad in torch.autograd.grad(loss, list(model.parameters())))
        assert model(**batch_of(archive, [Sentence(("Hello",), ())]))["loss"].requires_grad
    finally:
        model.eval()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"domains": "gold", "head": "per_token"}, 1),
        ({"head": "rnn", "max_lambda": 0.5, "recipe": "paper"}, 0.5),
        ({"dev": None, "extra": '{model+: {adversary+: {schedule: "constant"}}}'}, 1),
    ],
)
def test_a_single_epoch_has_the_full_lambda(tmp_path, vectors, arguments, expected):
    train_model(tiny_config(tmp_path, vectors, **arguments), tmp_path / "run")
    assert epoch_metrics(tmp_path / "run", "training_lambda") == pytest.approx([expected], abs=1e-3)


def test_trains_on_srl_jsonl_around_a_stock_encoder(tmp_path, vectors):
    path = tmp_path / "train.jsonl"
    path.write_text("".join(map(FORMATS["srl_jsonl"].write, read(TRAIN))), encoding="utf-8")
    stock = """{model+: {
        local width = super.encoder.input_size,
        encoder: {type: "gru", input_size: width, hidden_size: 8},
    }}"""
    config = tiny_config(
        tmp_path, vectors, "he2017", stock, format="srl_jsonl", train=path, epochs=3
    )
    model = train_model(config, tmp_path / "run")
    losses = epoch_metrics(tmp_path / "run", "validation_tag_loss")
    assert losses[0] > losses[-1]
    assert model.adversary is None


def test_held_out_data_cannot_reach_the_clusters_by_default(tmp_path, vectors):
    config = tiny_config(tmp_path, vectors)
    del config["datasets_for_vocab_creation"]
    with pytest.raises(ConfigurationError, match="training data alone"):
        train_model(config, tmp_path / "run")


@pytest.mark.parametrize("training", [True, False])
def test_a_huge_sentence_is_encoded_in_parts(archive, training):
    marked = (Predicate(((n, n + 1),), arguments=()) for n in range(0, 300, 3))
    instance = archive.dataset_reader.text_to_instance(Sentence(("sold",) * 300, tuple(marked)))
    archive.dataset_reader.apply_token_indexers(instance)
    instance.index_fields(archive.model.vocab)
    model, rows = deepcopy(archive.model).train(training), []
    model.metrics.sweep.deltas, model.metrics.sweep._metrics = [], []
    model.encoder.register_forward_hook(lambda _, inputs, output: rows.append(len(output)))
    model.roles.constraints = Constraints(False, False)
    output = model(**Batch([instance]).as_tensor_dict())
    if training:
        assert rows in ([66], [34])
    else:
        assert (rows, len(output["prediction"][0].predicates)) == ([66, 34], 100)
