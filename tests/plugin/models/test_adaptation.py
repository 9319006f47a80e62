import copy
import random
from itertools import pairwise

import pytest
import torch
from allennlp.common.checks import ConfigurationError

from advsrl_plugin import FORMATS, InputError
from advsrl_plugin.data.sentence_field import sentence_of
from tests.helpers import FIXTURES, TRAIN, read
from tests.plugin.helpers import epoch_metrics, prepare, tiny_config, train

TEXT, DEPENDENCIES = FIXTURES / "text", FIXTURES / "conll2009/dev"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *[(name, {}) for name in ("source_labeler", "adan", "liu2015", "kim2016", "bigru")],
        ("he2017_adv", {"unlabelled": TEXT}),
        ("bigru_adv", {"unlabelled": DEPENDENCIES, "domains": "clusters"}),
    ],
)
def test_each_config_trains_and_predicts_from_raw_text(tmp_path, vectors, name, arguments):
    quick = """{
        data_loader+: {batch_sampler+: {min_batches: 15}},
        trainer+: {optimizer+: {lr: 0.01}, learning_rate_scheduler: null},
    }"""
    predictor = train(tmp_path, vectors, name, quick, epochs=4, **arguments)
    verbs = {"bought", "sold", "gave", "said"}
    requests = [{"sentence": " ".join(s.words)} for s in read(TRAIN) if verbs & set(s.words)]
    found = [p for a in predictor.predict_batch_json(requests) for p in a["predicates"]]
    assert sum(p["text"] in verbs and p["arguments"] != [] for p in found) > len(requests) / 2
    losses = epoch_metrics(tmp_path / "run", "validation_tag_loss")
    assert losses[-1] < losses[0]


def test_dependency_predictions_are_written_as_conll2009(tmp_path, vectors):
    predictor = train(tmp_path, vectors, "source_labeler")
    writer = type(predictor)(predictor._model, predictor._dataset_reader, output_format="conll2009")
    answers = writer.predict_batch_instance(list(writer._dataset_reader.read(DEPENDENCIES)))
    lines = "".join(map(writer.dump_line, answers)).splitlines()
    gold = "".join(
        p.read_text(encoding="utf-8") for p in sorted(DEPENDENCIES.iterdir())
    ).splitlines()
    for found, expected in zip(map(str.split, lines), map(str.split, gold), strict=True):
        assert (len(found), found[:2], found[3:13:2]) == (
            len(expected),
            expected[:2],
            expected[3:13:2],
        )


def test_target_text_is_in_every_batch_and_never_in_the_vocabulary(tmp_path, vectors):
    job = prepare(tmp_path, vectors, "adan")
    for batch in job.trainer.data_loader:
        assert {s.is_target_text for s in batch["annotation"].sentences} == {False, True}
    (tmp_path / "source").mkdir()
    vocab, source = (
        job.model.vocab,
        prepare(tmp_path / "source", vectors, "source_labeler").model.vocab,
    )
    for namespace in vocab.get_namespaces() - {"domain_labels"}:
        tokens = vocab.get_index_to_token_vocabulary(namespace)
        assert tokens == source.get_index_to_token_vocabulary(namespace)


def test_target_text_feeds_the_domain_loss_alone_even_if_it_has_labels(tmp_path, vectors):
    job = prepare(tmp_path, vectors, "adan", unlabelled=DEPENDENCIES)
    loader, model = job.trainer.data_loader, job.model.train()
    source, target = (
        [i for i in loader.iter_instances() if sentence_of(i).is_target_text == side]
        for side in (False, True)
    )
    assert sum(len(sentence_of(i).predicates) for i in target) > len(target) == 30
    loss = model(**loader.collate_fn(target))["loss"]
    assert loss.item() == pytest.approx(model.get_metrics()["domain_loss"])
    loss.backward()
    for part in (model.roles, model.senses, model.detector):
        assert not any(p.grad is not None and p.grad.any() for p in part.parameters())

    # The discriminator starts at zero, and pulls only once it tells the two sides apart.
    both = loader.collate_fn(target + source[:30])
    model.adversary.requires_grad_(True)
    optimizer = torch.optim.Adam(model.adversary.parameters(), lr=0.01)
    for _ in range(10):
        optimizer.zero_grad()
        model.discriminator_loss(**both).backward()
        optimizer.step()
    states = []
    model.encoder.register_forward_hook(lambda _, inputs, output: states.append(output))
    [gradient] = torch.autograd.grad(model(**both)["loss"], states)
    assert all(row.any() for row in gradient[: sum(len(sentence_of(i).predicates) for i in target)])


def test_a_broken_blind_file_is_not_taken_for_plain_text(tmp_path, vectors):
    lines = FORMATS["conll2009"].write(read(DEPENDENCIES, "conll2009")[0]).splitlines()
    (tmp_path / "blind.txt").write_text("\n".join([lines[0], lines[1] + "\t_", *lines[2:]]))
    with pytest.raises(ValueError, match=r"blind\.txt:2: ragged columns"):
        prepare(tmp_path, vectors, "adan", unlabelled=tmp_path / "blind.txt")


def test_adan_updates_the_features_and_then_the_discriminator(tmp_path, vectors):
    job = prepare(tmp_path, vectors, "adan", "{trainer+: {learning_rate_scheduler: null}}")
    parts = {"encoder": job.model.encoder, "head": job.model.adversary.head}
    snapshots = []

    def snapshot(*_):
        snapshots.append({name: copy.deepcopy(part.state_dict()) for name, part in parts.items()})

    job.model.adversary.register_forward_pre_hook(snapshot)
    job.run()
    changed = [
        [
            name
            for name in parts
            if not all(map(torch.equal, a[name].values(), b[name].values(), strict=True))
        ]
        for a, b in pairwise(snapshots[:7])
    ]
    assert changed == [["encoder"], ["head"]] * 3


@pytest.mark.parametrize("name", ["liu2015", "kim2016"])
def test_baselines_label_the_target_text_and_give_it_its_own_layers(tmp_path, vectors, name):
    job = prepare(tmp_path, vectors, name, unlabelled=DEPENDENCIES, epochs=2, dev=None)
    job.run()
    loader, roles = job.trainer.data_loader, job.model.roles
    for is_target, (used, unused) in enumerate(
        [(roles.source, roles.target), (roles.target, roles.source)]
    ):
        group = [i for i in loader.iter_instances() if (sentence_of(i).is_target_text) == is_target]
        job.model.train().zero_grad(set_to_none=True)
        job.model(**loader.collate_fn(group))["loss"].backward()
        assert all(p.grad.any() for p in used.parameters())
        assert all(p.grad is None for p in unused.parameters())
    assert (roles.target.encoder is not None) == (name == "kim2016")


def test_a_baseline_keeps_an_epoch_after_the_fork_and_predicts_with_the_chosen_side(
    tmp_path, vectors
):
    # By this metric the first epoch is the best.
    worsening = '{trainer+: {validation_metric: "+tag_loss"}}'
    predictor = train(tmp_path, vectors, "liu2015", worsening, epochs=3, unlabelled=DEPENDENCIES)
    roles = predictor._model.roles
    assert not torch.equal(roles.source.output.weight, roles.target.output.weight)
    used = []
    for name in ("source", "target"):
        getattr(roles, name).register_forward_hook(lambda *_, name=name: used.append(name))
    for side in (roles.side, "source"):
        roles.side = side
        predictor.predict_json({"words": ["Go"], "predicates": [0]})
    assert used == ["target", "source"]


def test_target_text_is_refused_where_nothing_would_find_its_predicates(tmp_path, vectors):
    job = prepare(tmp_path, vectors, "adan", "{model+: {detector:: null}}")
    with pytest.raises(ConfigurationError, match="needs a detector"):
        job.run()


def test_the_format_of_target_text_can_be_named(tmp_path, vectors):
    with pytest.raises(InputError, match="fits no format"):
        prepare(tmp_path, vectors, "adan", reader={"unlabelled_format": "conll2009"})


def test_real_data_is_never_adapted_to_the_fixtures(tmp_path, vectors):
    with pytest.raises(RuntimeError, match="needs unlabelled="):
        tiny_config(tmp_path, vectors, "adan", train="my/corpus")


def test_target_text_leaves_a_seeds_source_batches_as_they_are(tmp_path, vectors):
    def source_batches(name):
        (tmp_path / name).mkdir()
        loader = prepare(tmp_path / name, vectors, name).trainer.data_loader
        random.seed(1)
        batches = (batch["annotation"].sentences for batch in loader)
        return [[s.words for s in batch if not s.is_target_text] for batch in batches]

    assert source_batches("adan") == source_batches("source_labeler")
