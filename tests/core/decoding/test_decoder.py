from functools import cache
from itertools import product

import numpy as np
import pytest

from advsrl.bio import to_parts
from advsrl.decoding import ConstrainedDecoder, Constraints, log_softmax

TAGS = ["I-A0", "B-A0", "O", "B-ARG1", "B-C-A0", "I-C-A0", "B-R-A0", "B-AM-TMP", "B-C-A9", "I-A5"]
ALL_CONSTRAINTS = [Constraints(*flags) for flags in product([False, True], repeat=3)]


def is_allowed(path, constraints):
    """The constraints as the paper words them."""
    tags = [TAGS[tag] for tag in path]
    for before, tag in zip(["O", *tags], tags, strict=False):
        if tag.startswith("I-") and before[2:] != tag[2:]:
            return False
    roles = [tag[2:] for tag in tags if tag.startswith("B-")]
    repeated = roles.count("A0") > 1 or roles.count("ARG1") > 1
    orphaned = any(r[:2] == "C-" and r[2:] not in roles[:n] for n, r in enumerate(roles))
    unreferenced = any(r[:2] == "R-" and r[2:] not in roles for r in roles)
    return not (
        (constraints.unique_core_roles and repeated)
        or (constraints.continuation and orphaned)
        or (constraints.reference and unreferenced)
    )


@cache
def allowed_paths(length, constraints):
    paths = product(range(len(TAGS)), repeat=length)
    return np.array([path for path in paths if is_allowed(path, constraints)])


def random_scores(*shape, seed=0):
    return log_softmax(2 * np.random.default_rng(seed).standard_normal((*shape, len(TAGS)), "f"))


@pytest.mark.parametrize("delta", [0.0, 0.3, -0.05])
@pytest.mark.parametrize("constraints", ALL_CONSTRAINTS, ids=str)
def test_finds_the_best_of_all_allowed_sequences(constraints, delta):
    scores = random_scores(150, 5)
    scores[::3, :, TAGS.index("B-ARG1")] = -np.inf
    lengths = np.arange(150) % 5 + 1
    mask = np.arange(5) < lengths[:, None]
    paths = ConstrainedDecoder(TAGS, constraints).decode(scores, mask, delta)

    probabilities = np.exp(scores, dtype=float)
    outside = probabilities[..., TAGS.index("O")]
    outside[:] = np.maximum(outside + delta, np.finfo("f").tiny)
    with np.errstate(divide="ignore"):
        shifted = np.log(probabilities)
    for path, row, length in zip(paths, shifted, lengths.tolist(), strict=True):
        assert len(path) == length
        assert is_allowed(path, constraints)
        best = row[range(length), allowed_paths(length, constraints)].sum(axis=1).max()
        assert row[range(length), path].sum().item() == pytest.approx(best.item(), abs=1e-4)


@pytest.mark.parametrize("constraints", ALL_CONSTRAINTS, ids=str)
def test_a_search_that_runs_out_still_keeps_the_constraints(constraints):
    paths = ConstrainedDecoder(TAGS, constraints, max_steps=5).decode(random_scores(30, 60))
    assert all(len(path) == 60 and is_allowed(path, constraints) for path in paths)
    assert all(set(path) != {TAGS.index("O")} for path in paths)


def test_repair_keeps_the_likelier_of_two_spans():
    probabilities = np.array([[[0.4, 0.6], [0.1, 0.9], [0.3, 0.7]]])
    decoder = ConstrainedDecoder(["O", "B-A0"], max_steps=0)
    assert decoder.decode(np.log(probabilities)) == [[0, 1, 0]]


@pytest.mark.parametrize("value", [0.0, -np.inf, np.nan])
def test_degenerate_scores_give_an_allowed_path(value):
    constraints = Constraints(reference=True)
    [path] = ConstrainedDecoder(TAGS, constraints).decode(np.full((1, 500, len(TAGS)), value))
    assert len(path) == 500
    assert is_allowed(path, constraints)


def test_empty_input():
    decoder = ConstrainedDecoder(TAGS)
    assert decoder.decode(random_scores(0, 3)) == []
    assert decoder.decode(random_scores(2, 0)) == [[], []]
    assert decoder.decode(random_scores(1, 2), np.zeros((1, 2), bool)) == [[]]


def test_spans_are_those_of_the_paths_and_as_likely_as_their_weakest_link():
    scores, decoder = random_scores(80, 6), ConstrainedDecoder(TAGS)
    mask = np.arange(6) < (np.arange(80) % 7)[:, None]
    expected = []
    for row, path in enumerate(decoder.decode(scores, mask)):
        for part in to_parts([TAGS[tag] for tag in path]):
            links = [np.exp(scores[row, n, path[n]]) for n in range(part.start, part.end)]
            if part.end < len(path) and f"I-{part.role}" in TAGS:
                links.append(1 - np.exp(scores[row, part.end, TAGS.index(f"I-{part.role}")]))
            weakest = pytest.approx(min(links), abs=1e-6)
            expected.append((row, part.start, part.end, path[part.start], weakest))
    assert list(zip(*decoder.spans(scores, mask), strict=True)) == expected
