import numpy as np
import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from sklearn.linear_model import Ridge

from advsrl_plugin import DomainAdversary
from advsrl_plugin.comparison.probe import probe
from advsrl_plugin.modules.losses import IGNORE

WIDTH = 8


def make(max_lambda=1, **options):
    torch.manual_seed(0)
    head = {"type": "least_squares", **options}
    params = Params({"head": head, "schedule": "constant", "max_lambda": max_lambda})
    return DomainAdversary.from_params(params, input_dim=WIDTH, num_domains=3)


def sample(count, tokens=4, width=WIDTH):
    """Each domain raises one feature. The sequences have padding, of any value."""
    domains = torch.arange(count) % 3
    features = torch.randn(count, tokens, width) + 2 * torch.eye(width)[domains].unsqueeze(1)
    return features, torch.arange(tokens) <= torch.randint(tokens, (count, 1)), domains


def means(features, mask):
    return np.stack(
        [row[keep].mean(dim=0).detach() for row, keep in zip(features, mask, strict=True)]
    )


def test_its_scores_are_those_of_a_ridge_regression():
    adversary = make(ridge=0.3)
    features, mask, domains = sample(90)
    adversary(features, mask, domains)
    inputs = means(features, mask)
    ridge = Ridge(alpha=0.3 * 90 * inputs.var(axis=0).mean()).fit(inputs, np.eye(3)[domains])
    features, mask, domains = sample(10)
    scores, _ = adversary.eval().head.play(features, mask, domains, torch.arange(10))
    np.testing.assert_allclose(scores, ridge.predict(means(features, mask)), atol=1e-4)


@pytest.mark.parametrize(("max_lambda", "low", "high"), [(0, 0.7, 1), (1, 0, 0.45)])
def test_a_new_probe_loses_the_domain_and_the_task_does_not_suffer(max_lambda, low, high):
    adversary, encoder = make(max_lambda), torch.nn.Linear(12, WIDTH)
    optimizer = torch.optim.Adam(encoder.parameters(), lr=0.02)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, 300)
    test, test_mask, test_domains = sample(600, width=12)

    def probed():
        return probe(
            means(encoder(test), test_mask), list(map(str, test_domains.tolist()))
        ).accuracy

    for _ in range(300):
        features, mask, domains = sample(30, width=12)
        states = encoder(features)
        task = (states[..., -4:] - features[..., -4:]).square().mean()
        optimizer.zero_grad()
        (task + adversary(states, mask, domains)).backward()
        optimizer.step()
        schedule.step()
    assert low < probed() < high
    assert task < 0.05


@pytest.mark.parametrize("gap", [5, 50])
def test_domains_that_fly_apart_cannot_make_it_explain_more_than_all_of_them(gap):
    """No regression explains more than its targets' variance, so the loss stays above zero."""
    adversary = make()
    for _ in range(200):
        adversary(*sample(30))
    for _ in range(20):
        features, mask, domains = sample(30)
        features += gap * torch.eye(WIDTH)[domains].unsqueeze(1)
        adversary(features, mask, domains)
    assert adversary(features, mask, domains) > -0.25  # the means lag a little behind the batch


def test_a_sentence_counts_once_and_one_of_no_known_domain_not_at_all():
    adversary = make()
    adversary(*sample(30))
    features, mask, domains = sample(7)
    plain = adversary.eval()(features[:6], mask[:6], domains[:6])
    domains[6], ids = IGNORE, [0, 0, 0, 1, 2, 3, 4, 4, 5, 6]
    assert adversary(features[ids], mask[ids], domains[ids], ids).item() == pytest.approx(
        plain.item(), abs=1e-5
    )


@pytest.mark.parametrize("domains", [[0], [1, 1], [IGNORE]])
def test_a_batch_without_two_domains_pulls_nowhere(domains):
    adversary = make()
    for _ in range(2):  # before it has learnt, and after
        features, mask, _ = sample(len(domains))
        loss = adversary(features.requires_grad_(), mask, torch.tensor(domains))
        assert loss.isfinite()
        assert not torch.autograd.grad(loss, features)[0].any()
        assert adversary(*sample(30)).isfinite()


def test_validation_teaches_it_nothing():
    adversary = make().eval()
    adversary(*sample(30))
    assert not any(buffer.any() for buffer in adversary.head.buffers())


@pytest.mark.parametrize("options", [{"memory": 0}, {"ridge": 0}])
def test_settings_that_cannot_work_are_refused(options):
    with pytest.raises(ConfigurationError, match="memory must be"):
        make(**options)


@pytest.mark.parametrize(("sentences", "warns"), [(1, True), (3, False)])
def test_an_epoch_that_could_not_pull_is_reported(caplog, sentences, warns):
    adversary = make()
    for _ in range(4):
        adversary(*sample(sentences))
    adversary.get_metrics(reset=True)
    assert ("acted on only 0 of 4 batches" in caplog.text) == warns
