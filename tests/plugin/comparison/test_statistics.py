import numpy as np
import pytest
from scipy import stats

from advsrl_plugin.comparison.probe import probe
from advsrl_plugin.comparison.statistics import f1, paired_difference


def system(generator, sizes, skill):
    """Counts for sentences with `sizes` arguments, each right with the probability `skill`."""
    right = generator.binomial(sizes, skill)
    return np.stack([right, generator.binomial(sizes - right, 0.8), sizes - right], axis=-1)


def test_with_equal_seeds_it_is_the_bootstrap_over_sentences():
    generator = np.random.default_rng(0)
    sizes = generator.integers(0, 9, 600)
    ours, theirs = system(generator, sizes, 0.75), system(generator, sizes, 0.7)
    picks = generator.integers(0, 600, (4000, 600))
    resampled = f1(ours[picks].sum(axis=1)) - f1(theirs[picks].sum(axis=1))
    found = paired_difference(np.stack([ours] * 3), np.stack([theirs] * 3))
    assert found.interval == pytest.approx(np.percentile(resampled, [2.5, 97.5]), abs=0.002)


def test_with_equal_sentences_it_is_the_paired_t_test():
    ours = np.array([[[c, 10 - c, 10 - c]] * 5 for c in (7, 9, 8)])
    theirs = np.array([[[c, 10 - c, 10 - c]] * 5 for c in (6, 6, 7)])
    expected = stats.t.interval(0.95, 2, 0.5 / 3, stats.sem([0.1, 0.3, 0.1]))
    assert paired_difference(ours, theirs).interval == pytest.approx(expected)
    assert paired_difference(ours[:1], theirs[:1]) == (pytest.approx(0.1), None)
    assert paired_difference(ours, ours) == (0, (0, 0))


@pytest.mark.parametrize("seed_noise", [0.0, 0.02])
def test_two_equal_methods_are_seldom_told_apart(seed_noise):
    generator, covered = np.random.default_rng(0), 0
    for _ in range(400):
        sizes = generator.integers(0, 9, 200)
        skills = (
            0.7 + generator.normal(0, seed_noise, (3, 1)) + generator.uniform(-0.2, 0.2, 200)
            for _ in range(2)
        )
        low, high = paired_difference(*(system(generator, sizes, s) for s in skills)).interval
        covered += low < 0 < high
    assert 0.92 < covered / 400 < 0.995


def test_the_probe_finds_a_domain_only_where_there_is_one():
    features = np.random.default_rng(0).normal(size=(400, 20))
    domains = ["a"] * 320 + ["b"] * 79 + ["too small"]
    assert probe(features, domains) == pytest.approx((0.5, 0.5), abs=0.08)
    features[320:, 3] += 5
    assert probe(features, domains).accuracy > 0.95
    assert probe(features, ["a"] * 400) is None
