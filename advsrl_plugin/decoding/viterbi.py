"""Batched Viterbi under the BIO constraint, in time linear in tokens times tags."""

from collections.abc import Sequence

import torch
from torch import Tensor


class BioViterbi:
    """After any tag comes either a tag that opens (`O`, `B-X`) or the one `I-X` that extends it.

    So a step takes one maximum over tags, not one for each pair of tags.
    """

    def __init__(self, tags: Sequence[str]) -> None:
        index = {tag: n for n, tag in enumerate(tags)}
        self.openers = torch.tensor([n for n, tag in enumerate(tags) if not tag.startswith("I-")])
        # A tag that nothing extends points at itself. It is an opener, so that changes nothing.
        self.extension = torch.tensor([index.get("I-" + tag[2:], n) for n, tag in enumerate(tags)])

    def decode(self, scores: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The best paths through `scores` `(batch, tokens, tags)`, and the backward scores.

        `backward[b, t, y]` is the best total for the tokens from `t` on, given tag `y` at `t`.
        """
        openers, extension = self.openers.to(scores.device), self.extension.to(scores.device)
        # Shape: (tokens, batch, tags)
        backward = scores.masked_fill(~mask.unsqueeze(-1), 0).transpose(0, 1).contiguous()
        candidates = openers.expand(len(scores), -1)
        openings = []
        for t in reversed(range(len(backward))):
            best, choice = backward[t].gather(1, candidates).max(dim=1, keepdim=True)
            openings.append((best, openers[choice]))
            if t > 0:
                extended = backward[t].gather(1, extension.expand_as(backward[t]))
                backward[t - 1] += torch.maximum(extended, best)

        path = [openings.pop()[1]]
        for here, (opening_score, opening) in zip(backward[1:], reversed(openings), strict=True):
            extending = extension[path[-1]]
            path.append(torch.where(here.gather(1, extending) > opening_score, extending, opening))
        return torch.cat(path, dim=1), backward.transpose(0, 1)
