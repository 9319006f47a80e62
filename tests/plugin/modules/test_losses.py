from itertools import product

import torch

from advsrl.decoding.forward_backward import marginals
from advsrl.decoding.transitions import BioTransitions
from advsrl_plugin.modules.losses import IGNORE, crf_loss, with_costs

TAGS = ["I-A0", "O", "B-A0", "B-A1", "I-A1", "B-V", "I-A5"]
LABELS = torch.tensor([[2, 0, 5, 1], [3, 4, IGNORE, IGNORE], [1, IGNORE, 1, 1]])
MASK = torch.arange(4) < torch.tensor([[4], [2], [4]])


def is_well_formed(tags):
    pairs = zip(["O", *tags], tags, strict=False)
    return all(before[2:] == tag[2:] for before, tag in pairs if tag.startswith("I-"))


def all_paths(length):
    every = product(range(len(TAGS)), repeat=length)
    return torch.tensor([path for path in every if is_well_formed([TAGS[n] for n in path])])


def enumerated(logits, gold):
    paths = all_paths(len(gold))
    tokens = torch.arange(len(gold))
    return logits[tokens, paths].sum(dim=1).logsumexp(dim=0) - logits[tokens, gold].sum()


def test_the_crf_equals_enumeration_and_skips_what_is_not_wholly_labelled():
    torch.manual_seed(0)
    logits = 5 * torch.randn(3, 4, len(TAGS), dtype=torch.double)
    logits[1, :, TAGS.index("B-A0")] = -torch.inf
    logits.requires_grad_()
    ours = crf_loss(logits, LABELS, MASK, BioTransitions(TAGS))
    expected = (enumerated(logits[0], LABELS[0]) + enumerated(logits[1], LABELS[1, :2])) / 2
    torch.testing.assert_close(ours, expected)
    torch.testing.assert_close(*(torch.autograd.grad(loss, logits) for loss in (ours, expected)))
    assert crf_loss(logits[2:], LABELS[2:], MASK[2:], BioTransitions(TAGS)) == 0


def test_the_margin_adds_each_sequences_cost_to_its_score():
    def openings(path):
        return {(t, n) for t, n in enumerate(path.tolist()) if TAGS[n].startswith("B-")}

    torch.manual_seed(0)
    logits, gold, paths = torch.randn(4, len(TAGS)), LABELS[0], all_paths(4)
    found = list(map(openings, paths))
    costs = [len(own - openings(gold)) + 3 * len(openings(gold) - own) for own in found]
    scores = logits[range(4), paths].sum(dim=1) + 0.5 * torch.tensor(costs)
    expected = scores.logsumexp(dim=0) - logits[range(4), gold].sum()

    opens = torch.tensor([tag.startswith("B-") for tag in TAGS])
    raised = with_costs(logits[None], LABELS[:1], opens, margin=0.5)
    ours = crf_loss(raised, LABELS[:1], MASK[:1], BioTransitions(TAGS))
    torch.testing.assert_close(ours, expected)


def test_the_marginals_are_the_same_in_torch_which_a_gpu_uses():
    torch.manual_seed(0)
    logits, bio = 5 * torch.randn(3, 4, len(TAGS)), BioTransitions(TAGS)
    logits[1, :, TAGS.index("B-A0")] = -torch.inf
    expected = tuple(map(torch.from_numpy, marginals(logits.numpy(), MASK.numpy(), bio)))
    torch.testing.assert_close(marginals(logits, MASK, bio, torch), expected)
