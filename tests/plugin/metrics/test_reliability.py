import numpy as np
import pytest
import torch
from allennlp.models import load_archive
from scipy.special import expit

from advsrl.labelling.calibration import Calibration
from advsrl_plugin.metrics.reliability import Reliability
from tests.plugin.helpers import prepare


def measure(confidences, right):
    reliability = Reliability()
    reliability.add(enumerate(confidences), set(np.flatnonzero(right)))
    return reliability.finish().get("calibration_error"), reliability.take_correction()


def test_the_error_is_the_mean_gap_of_ten_bins():
    error = measure([0.95, 0.91, 1.0, 0.25], [1, 0, 1, 1])[0]
    assert error == pytest.approx((abs(2.86 - 2) + abs(0.25 - 1)) / 4)


def test_corrections_add_up_and_mend_overconfidence():
    generator = np.random.default_rng(0)
    true_odds = generator.normal(1, 1, 20_000)
    right, raw = generator.random(20_000) < expit(true_odds), expit(2 * true_odds + 1)
    calibration = Calibration(0.8, 0.5)
    error, correction = measure(calibration(raw), right)
    calibration = calibration.then(correction)
    assert calibration == pytest.approx((0.5, -0.5), abs=0.05)
    assert measure(calibration(raw), right)[0] < 0.01
    assert error > 0.1


def test_a_few_answers_move_the_line_a_little():
    assert measure([0.6, 0.9], [1, 1])[1].slope == pytest.approx(1, abs=0.2)
    assert measure([], []) == (None, (1, 0))


def test_training_stores_it_and_weights_without_it_still_load(run, archive, tmp_path):
    for part in (archive.model.roles, archive.model.detector):
        assert part.calibration.line.tolist() != [1, 0]
    weights = {k: v for k, v in archive.model.state_dict().items() if "calibration" not in k}
    torch.save(weights, tmp_path / "weights.th")
    model = load_archive(run / "model.tar.gz", weights_file=str(tmp_path / "weights.th")).model
    assert model.roles.calibration.line.tolist() == [1, 0]


def test_an_epoch_without_validation_leaves_the_calibration_alone(tmp_path, vectors):
    rarely = (
        "{trainer+: {callbacks+: [{type: 'should_validate_callback', validation_interval: 2}]}}"
    )
    job = prepare(tmp_path, vectors, "he2017", rarely, epochs=2)
    job.trainer.train()
    first = torch.load(tmp_path / "run/best.th")["roles.calibration.line"].tolist()
    assert job.model.roles.calibration.line.tolist() == first != [1, 0]
