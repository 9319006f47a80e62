"""`X_adv` is `X` with an adversary that acts, and nothing else."""

import json
import re

import pytest
import torch
from _jsonnet import evaluate_file
from allennlp.commands.train import train_model

from tests.helpers import ROOT
from tests.plugin.helpers import config_file, prepare, tiny_config

CONFIGS = ROOT / "training_configs"
PLAIN = sorted(path.stem.removesuffix("_adv") for path in CONFIGS.glob("*_adv.jsonnet"))
UNUSUAL = {
    "train": "my/train",
    "dev": "my/dev",
    "epochs": 11,
    "format": "srl_jsonl",
    "language": "de",
    "reader": {"frames": "my/frames"},
    "vectors": "my.vec",
    "layers": 3,
    "hidden": 7,
    "recipe": "paper",
    "feature_source": "corpus",
    "features": {"pos": 5},
    "model_name": "my/model",
    "transformer_layers": 1,
    "learning_rate": 0.5,
    "task": "frames",
    "adapters": 4,
    "teacher": "my/teacher",
    "unlabelled": "my/text",
}


def parameters(name):
    return re.findall(r"^  (\w+)=", (CONFIGS / f"{name}.jsonnet").read_text(), re.MULTILINE)


def without_the_adversary(config):
    model, trainer = config["model"], config["trainer"]
    assert model.pop("adversary")
    if model.pop("domains") == "clusters":
        del config["dataset_reader"]["token_indexers"]["domain"]
        del model["embedder"]["token_embedders"]["domain"]
    else:
        config["train_data_path"] = config["train_data_path"]["labelled"]
    trainer["callbacks"].remove({"type": "adversary_schedule"})
    return config


@pytest.mark.parametrize("name", PLAIN)
@pytest.mark.parametrize("case", ["defaults", "every argument", "target text"])
def test_the_configs_differ_by_the_adversary_alone(tmp_path, name, case):
    def config(name, **arguments):
        return json.loads(evaluate_file(str(config_file(tmp_path, name, **arguments))))

    shared = {key: UNUSUAL[key] for key in parameters(name)} if case == "every argument" else {}
    text = {"unlabelled": "my/text"} if case == "target text" else {}
    assert without_the_adversary(config(f"{name}_adv", **shared, **text)) == config(name, **shared)


def test_at_lambda_0_the_default_adversary_leaves_every_weight_as_without_it(tmp_path, bert):
    plain, adversarial = (
        train_model(tiny_config(tmp_path, bert, name, **arguments), tmp_path / name).state_dict()
        for name, arguments in [("transformer", {}), ("transformer_adv", {"max_lambda": 0})]
    )
    torch.testing.assert_close({key: adversarial[key] for key in plain}, dict(plain))


@pytest.mark.parametrize("name", [*(f"{name}_adv" for name in PLAIN), "adan"])
def test_the_training_loss_pulls_the_encoder_towards_a_higher_domain_loss(
    tmp_path, vectors, bert, name
):
    job = prepare(tmp_path, bert if name.startswith("transformer") else vectors, name)
    job.trainer.train()
    model = job.model
    adversary, weights = model.adversary, list(model.encoder.parameters())
    losses, means = [], []

    def hold_the_mean(_, inputs):
        """`stabilise` leaves a shift of all tokens out of the gradient, so that must not count."""
        features, mask = inputs
        means.append(features.detach()[mask].mean(dim=0))
        return features - means[-1] + means[0], mask

    adversary.head.register_forward_pre_hook(hold_the_mean)
    adversary.register_forward_hook(lambda _, inputs, loss: losses.append(loss))

    def domain_loss(batch):
        torch.manual_seed(0)
        model.train()
        adversary.eval()  # so that the head stays as it is
        return model(**batch)["loss"], losses[-1]

    for batch in job.trainer.data_loader:
        means.clear()
        total, before = domain_loss(batch)
        assert torch.autograd.grad(total, before, retain_graph=True)[0] == 1
        gradients = torch.autograd.grad(before, weights)
        if norm := torch.nn.utils.get_total_norm(gradients):
            break  # `stabilise` lets no gradient through from a batch that fools the head
    assert norm > 0
    for weight, gradient in zip(weights, gradients, strict=True):
        weight.data -= 0.05 * gradient / norm
    assert domain_loss(batch)[1] > before
