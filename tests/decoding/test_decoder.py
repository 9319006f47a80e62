from functools import cache
from itertools import product

import pytest
import torch

from advsrl_plugin import ConstrainedDecoder, Constraints
from advsrl_plugin.bio import to_pieces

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
    return torch.tensor([path for path in paths if is_allowed(path, constraints)])


def random_scores(*shape, seed=0):
    generator = torch.Generator().manual_seed(seed)
    return (2 * torch.randn(*shape, len(TAGS), generator=generator)).log_softmax(dim=-1)


@pytest.mark.parametrize("delta", [0.0, 0.3, -0.05])
@pytest.mark.parametrize("constraints", ALL_CONSTRAINTS, ids=str)
def test_finds_the_best_of_all_allowed_sequences(constraints, delta):
    scores = random_scores(150, 5)
    scores[::3, :, TAGS.index("B-ARG1")] = -torch.inf
    lengths = torch.arange(150) % 5 + 1
    mask = torch.arange(5) < lengths.unsqueeze(1)
    paths = ConstrainedDecoder(TAGS, constraints).decode(scores, mask, delta)

    probabilities = scores.double().exp()
    outside = probabilities[..., TAGS.index("O")]
    outside.add_(delta).clamp_(min=torch.finfo(torch.float32).tiny)
    for path, row, length in zip(paths, probabilities.log(), lengths.tolist(), strict=True):
        assert len(path) == length
        assert is_allowed(path, constraints)
        best = row[range(length), allowed_paths(length, constraints)].sum(dim=1).max()
        assert row[range(length), path].sum().item() == pytest.approx(best.item(), abs=1e-4)


@pytest.mark.parametrize("constraints", ALL_CONSTRAINTS, ids=str)
def test_a_search_that_runs_out_still_keeps_the_constraints(constraints):
    paths = ConstrainedDecoder(TAGS, constraints, max_steps=5).decode(random_scores(30, 60))
    assert all(len(path) == 60 and is_allowed(path, constraints) for path in paths)
    assert all(set(path) != {TAGS.index("O")} for path in paths)


def test_repair_keeps_the_likelier_of_two_spans():
    probabilities = torch.tensor([[[0.4, 0.6], [0.1, 0.9], [0.3, 0.7]]])
    decoder = ConstrainedDecoder(["O", "B-A0"], max_steps=0)
    assert decoder.decode(probabilities.log()) == [[0, 1, 0]]


@pytest.mark.parametrize("value", [0.0, -torch.inf, torch.nan])
def test_degenerate_scores_give_an_allowed_path(value):
    constraints = Constraints(reference=True)
    [path] = ConstrainedDecoder(TAGS, constraints).decode(torch.full((1, 500, len(TAGS)), value))
    assert len(path) == 500
    assert is_allowed(path, constraints)


def test_empty_input():
    decoder = ConstrainedDecoder(TAGS)
    assert decoder.decode(random_scores(0, 3)) == []
    assert decoder.decode(random_scores(2, 0)) == [[], []]
    assert decoder.decode(random_scores(1, 2), torch.zeros(1, 2, dtype=torch.bool)) == [[]]


def test_spans_are_those_of_the_paths_and_as_likely_as_their_weakest_link():
    scores, decoder = random_scores(80, 6), ConstrainedDecoder(TAGS)
    mask = torch.arange(6) < (torch.arange(80) % 7).unsqueeze(1)
    expected = []
    for row, path in enumerate(decoder.decode(scores, mask)):
        for piece in to_pieces([TAGS[tag] for tag in path]):
            links = [scores[row, n, path[n]].exp().item() for n in range(piece.start, piece.end)]
            if piece.end < len(path) and f"I-{piece.role}" in TAGS:
                links.append(1 - scores[row, piece.end, TAGS.index(f"I-{piece.role}")].exp().item())
            weakest = pytest.approx(min(links), abs=1e-6)
            expected.append((row, piece.start, piece.end, path[piece.start], weakest))
    assert list(zip(*decoder.spans(scores, mask), strict=True)) == expected
