"""The same seed gives the same model: with loader workers too, and through `--recover`."""

import math

import pytest
import torch
from allennlp.commands.train import train_model
from allennlp.training import TrainerCallback

from advsrl_plugin.data.indexers.clusters import centroids
from tests.helpers import FIXTURES
from tests.plugin.helpers import epoch_metrics, tiny_config


@TrainerCallback.register("interrupt")
class Interrupt(TrainerCallback):
    """Stops training once, in the middle of the third epoch."""

    armed = False

    def on_batch(self, trainer, inputs, outputs, metrics, epoch, number, *args, **kwargs):
        if Interrupt.armed and (epoch, number) == (2, 4):
            Interrupt.armed = False
            raise InterruptedError


@pytest.mark.parametrize(
    ("name", "workers", "every"),
    [("he2017_adv", 2, "null"), ("adan", 0, 3), ("kim2016", 2, "null"), ("transformer_adv", 0, 3)],
)
def test_a_recovered_run_ends_as_an_unbroken_one(tmp_path, vectors, bert, name, workers, every):
    source, arguments = vectors, {"epochs": 3}
    if name == "transformer_adv":
        source, arguments = bert, {**arguments, "unlabelled": FIXTURES / "text"}
    unbroken = train_model(tiny_config(tmp_path, source, name, **arguments), tmp_path / "whole")
    extra = f"""{{
        data_loader+: {{num_workers: {workers}}},
        trainer+: {{callbacks+: ["interrupt"], checkpointer+: {{save_every_num_batches: {every}}}}},
    }}"""
    config = tiny_config(tmp_path, source, name, extra, **arguments)
    Interrupt.armed = True
    with pytest.raises(InterruptedError):
        train_model(config.duplicate(), tmp_path / "run")
    recovered = train_model(config, tmp_path / "run", recover=True)

    last = [torch.load(max(tmp_path.glob(f"{run}/model_state_e3*"))) for run in ("whole", "run")]
    torch.testing.assert_close(*last, rtol=0, atol=0)
    torch.testing.assert_close(recovered.state_dict(), unbroken.state_dict(), rtol=0, atol=0)
    if name == "he2017_adv":
        assert (centroids(recovered.vocab) == centroids(unbroken.vocab)).all()
        expected = [2 / (1 + math.exp(-10 * p)) - 1 for p in (0, 0.5, 1)]
        assert epoch_metrics(tmp_path / "run", "training_lambda") == pytest.approx(expected)


def test_recovery_passes_over_a_checkpoint_that_a_kill_has_torn(tmp_path, vectors):
    unbroken = train_model(tiny_config(tmp_path, vectors, "he2017", epochs=3), tmp_path / "whole")
    config = tiny_config(
        tmp_path, vectors, "he2017", '{trainer+: {callbacks+: ["interrupt"]}}', epochs=3
    )
    Interrupt.armed = True
    with pytest.raises(InterruptedError):
        train_model(config.duplicate(), run := tmp_path / "run")
    (run / "model_state_e3_b0.th").write_bytes((run / "model_state_e2_b0.th").read_bytes()[:999])
    recovered = train_model(config, run, recover=True)
    torch.testing.assert_close(recovered.state_dict(), unbroken.state_dict(), rtol=0, atol=0)
