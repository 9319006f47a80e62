import math

import pytest
import torch
from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from torch.nn import functional

from advsrl_plugin import DomainAdversary
from advsrl_plugin.modules.domain_heads import CnnHead, PerTokenHead
from advsrl_plugin.modules.losses import IGNORE, summed_cross_entropy

HEADS = ["cnn", "rnn", "feedforward", "per_token"]
MASK = torch.arange(5) < torch.tensor([[5], [2], [1], [3]])
DOMAINS = torch.tensor([0, 2, 2, 1])


def make(**options):
    torch.manual_seed(0)
    adversary = DomainAdversary.from_params(Params(options), input_dim=6, num_domains=3)
    return adversary, torch.randn(4, 5, 6, requires_grad=True)


def teach_the_head(adversary, features):
    """A random head may count as fooled already, and then nothing reaches the features."""
    optimizer = torch.optim.SGD(adversary.parameters(), lr=0.02)
    for _ in range(10):
        adversary(features.detach(), MASK, DOMAINS).backward()
        optimizer.step()
        optimizer.zero_grad()


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("stabilise", [False, True])
def test_features_get_minus_lambda_times_the_gradient_and_the_head_all_of_it(head, stabilise):
    adversary, features = make(head=head, schedule="constant", max_lambda=0.3, stabilise=stabilise)
    teach_the_head(adversary, features)
    wrt = [features, *adversary.parameters()]
    found = torch.autograd.grad(adversary(features, MASK, DOMAINS), wrt)

    def plain_loss(inputs):
        logits = adversary.head(inputs, MASK)
        if head != "per_token":
            return functional.cross_entropy(logits, DOMAINS)
        pairs = logits[MASK], DOMAINS.repeat_interleave(MASK.sum(dim=1))
        return functional.cross_entropy(*pairs, reduction="sum") / 4

    inputs = functional.layer_norm(features, [6]) if stabilise else features
    plain = torch.autograd.grad(plain_loss(inputs), wrt)
    if stabilise:
        normed = functional.layer_norm(features, [6])
        [at_head] = torch.autograd.grad(plain_loss(normed), normed)
        centred = at_head - MASK.unsqueeze(2) * at_head[MASK].mean(dim=0)
        plain = (*torch.autograd.grad(normed, features, centred), *plain[1:])
    assert plain[0].any()
    torch.testing.assert_close(found, (-0.3 * plain[0], *plain[1:]))


@pytest.mark.parametrize("head", HEADS)
def test_padding_changes_nothing(head):
    adversary, features = make(head=head, schedule="constant")
    together = adversary(features, MASK, DOMAINS)
    alone = [
        adversary(row[keep][None], keep[keep][None], domain[None])
        for row, keep, domain in zip(features, MASK, DOMAINS, strict=True)
    ]
    assert together.item() == pytest.approx(sum(alone).item() / 4, abs=1e-3)


@pytest.mark.parametrize("head", ["cnn", "feedforward", "per_token"])
def test_features_cannot_run_away_from_a_slow_head(head):
    def loss_after_fooling(stabilise):
        adversary, features = make(head=head, schedule="constant", stabilise=stabilise)
        teach_the_head(adversary, features)
        optimizer = torch.optim.SGD([features], lr=2.0)
        first = adversary(features, MASK, DOMAINS).item()
        for _ in range(400):
            optimizer.zero_grad()
            (loss := adversary(features, MASK, DOMAINS)).backward()
            optimizer.step()
        assert loss > 1.1 * first
        uniform = math.log(3) * (MASK.sum() / len(MASK) if head == "per_token" else 1)
        return loss.item() / uniform

    assert loss_after_fooling(stabilise=True) < 1.5 < 5 < loss_after_fooling(stabilise=False)


def test_the_cnn_head_is_a_convolution():
    head, features = CnnHead(6, 3), torch.randn(2, 5, 6)
    kernel = head.filters.weight.view(-1, 3, 6).transpose(1, 2)
    convolved = functional.conv1d(features.transpose(1, 2), kernel, head.filters.bias, padding=1)
    expected = head.output(convolved.relu().amax(dim=2))
    torch.testing.assert_close(head(features, torch.ones(2, 5, dtype=torch.bool)), expected)


def test_metrics():
    adversary, features = make(head="feedforward", stabilise=False)
    adversary.progress.fill_(0.1)
    loss = adversary(features, MASK, torch.tensor([0, 2, 2, IGNORE]))
    guesses = adversary.head(features, MASK).argmax(dim=1)
    assert adversary.get_metrics(reset=True) == pytest.approx(
        {
            "domain_loss": loss.item(),
            "domain_accuracy": (guesses == DOMAINS)[:3].sum().item() / 3,
            "domain_majority": 2 / 3,
            "lambda": math.tanh(0.5),
        }
    )
    assert adversary.get_metrics()["domain_majority"] == 0


def test_a_ramp_that_nothing_raises_is_an_error():
    adversary, features = make()
    adversary(features, MASK, DOMAINS)
    with pytest.raises(ConfigurationError, match="adversary_schedule"):
        adversary.get_metrics()


def test_the_loss_is_summed_over_tokens_and_averaged_over_labelled_sequences():
    labels = torch.tensor([[0, 1, 1], [1, IGNORE, IGNORE], [IGNORE] * 3])
    assert summed_cross_entropy(torch.zeros(3, 3, 2), labels) == pytest.approx(4 * math.log(2) / 2)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_token_head_pulls_only_while_it_beats_its_own_mean_answer(sign):
    """Either way it is far better than a uniform guess, since it knows the commoner domain."""
    head = Lazy(PerTokenHead, constructor_extras={"hidden_dim": 0})
    adversary = DomainAdversary(3, 2, head, schedule="constant")
    weights = {
        "layers.0.weight": 0.2 * sign * torch.eye(2, 3),
        "layers.0.bias": torch.tensor([2.0, 0]),
    }
    adversary.head.load_state_dict(weights)
    domains = torch.tensor([0] * 7 + [1])
    features = torch.eye(3)[domains].unsqueeze(1).requires_grad_()
    loss = adversary(features, torch.ones(8, 1, dtype=torch.bool), domains)
    loss.backward()
    assert loss < math.log(2)
    assert features.grad.any() == (sign > 0)
