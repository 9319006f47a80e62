from itertools import product

import torch

from advsrl_plugin import ConstrainedDecoder
from advsrl_plugin.modules.losses import IGNORE, crf_loss

TAGS = ["I-A0", "O", "B-A0", "B-A1", "I-A1", "B-V", "I-A5"]
LABELS = torch.tensor([[2, 0, 5, 1], [3, 4, IGNORE, IGNORE], [1, IGNORE, 1, 1]])
MASK = torch.arange(4) < torch.tensor([[4], [2], [4]])


def is_well_formed(tags):
    pairs = zip(["O", *tags], tags, strict=False)
    return all(before[2:] == tag[2:] for before, tag in pairs if tag.startswith("I-"))


def enumerated(logits, gold):
    every = product(range(len(TAGS)), repeat=len(gold))
    paths = torch.tensor([path for path in every if is_well_formed([TAGS[n] for n in path])])
    tokens = torch.arange(len(gold))
    return logits[tokens, paths].sum(dim=1).logsumexp(dim=0) - logits[tokens, gold].sum()


def test_the_crf_equals_enumeration_and_skips_what_is_not_wholly_labelled():
    torch.manual_seed(0)
    logits = 5 * torch.randn(3, 4, len(TAGS), dtype=torch.double)
    logits[1, :, TAGS.index("B-A0")] = -torch.inf
    logits.requires_grad_()
    ours = crf_loss(logits, LABELS, MASK, ConstrainedDecoder(TAGS))
    expected = (enumerated(logits[0], LABELS[0]) + enumerated(logits[1], LABELS[1, :2])) / 2
    torch.testing.assert_close(ours, expected)
    torch.testing.assert_close(*(torch.autograd.grad(loss, logits) for loss in (ours, expected)))
    assert crf_loss(logits[2:], LABELS[2:], MASK[2:], ConstrainedDecoder(TAGS)) == 0
