import pytest

from advsrl_plugin.comparison.verdicts import cautions, verdicts


@pytest.mark.parametrize(
    ("mean", "interval", "word", "words"),
    [
        (
            0.012,
            (0.004, 0.02),
            "Better",
            "1.2 points of F1 above old (95% interval +0.4 to +2.0, 3",
        ),
        (-0.03, (-0.05, -0.01), "Worse", "3.0 points of F1 below old (95% interval -5.0 to -1.0"),
        (0.012, (-0.001, 0.025), "Not shown", "1.2 points of F1 above old, which may be chance"),
        (-0.01, (-0.02, 0), "Not shown", "1.0 points of F1 below old, which may be chance"),
        (0.01, (0.0003, 0.02), "Better", "interval +0.03 to"),
        (0, (0, 0), "Not shown", "the same F1 as old"),
        (0.2, None, "Not shown", "20.0 points of F1 above old, but one seed"),
        (None, None, "Not shown", "share no finished seed"),
    ],
)
def test_only_an_interval_without_zero_decides(mean, interval, word, words):
    difference = {"mean": mean, "interval": interval, "seeds": [1, 2, 3] if interval else [1]}
    tests = {} if mean is None else {"news": {"difference": difference}}
    variants = {"old": {"baseline": None}, "new": {"baseline": "old", "tests": tests}}
    [verdict] = verdicts({"tests": ["news"], "variants": variants})
    assert verdict.word == word
    assert verdict.sentence.startswith("On news, new ")
    assert words in verdict.sentence


@pytest.mark.parametrize(("in_dev", "expected"), [({}, 0), ({"dev": 2}, 0), ({"dev": 3}, 1)])
def test_over_a_tenth_of_a_test_set_in_dev_gets_a_caution(in_dev, expected):
    counts = {"sentences": 20, "shared": 0, "shared_with": {"training": 0} | in_dev}
    variant = {"overlap": {"news": counts}, "missing_seeds": []}
    found = list(cautions({"variants": {"old": variant, "new": variant}}))
    assert len(found) == expected
    for caution in found:
        assert "news (15.0%) also stand in the dev data of old, new. Epoch and delta" in caution
