"""Classifiers that guess a sequence's domain from its features."""

import torch
from allennlp.common import Registrable
from torch import Tensor, nn

from advsrl_plugin.modules.highway import HighwayRnn


class DomainHead(nn.Module, Registrable):
    """The adversary passes `input_dim` and `num_domains` to a head's constructor."""

    default_implementation = "cnn"

    def forward(self, features: Tensor, mask: Tensor) -> Tensor:
        """Logits, either (batch, domains) or (batch, tokens, domains)."""
        raise NotImplementedError


@DomainHead.register("cnn")
class CnnHead(DomainHead):
    """A convolution and max-pooling: the head that Marzinotto et al. 2019 found best."""

    def __init__(
        self, input_dim: int, num_domains: int, hidden_dim: int = 100, window: int = 3
    ) -> None:
        super().__init__()
        self._window = window
        self.filters = nn.Linear(input_dim * window, hidden_dim)
        self.output = nn.Linear(hidden_dim, num_domains)

    def forward(self, features: Tensor, mask: Tensor) -> Tensor:
        # A linear layer over the windows of real tokens, where Conv1d would work on padding too.
        margins = (0, 0, (self._window - 1) // 2, self._window // 2)
        padded = nn.functional.pad(features * mask.unsqueeze(-1), margins)
        rows, tokens = mask.nonzero(as_tuple=True)
        starts = rows * padded.size(1) + tokens
        places = starts.unsqueeze(1) + torch.arange(self._window, device=mask.device)
        windows = padded.flatten(0, 1).index_select(0, places.flatten()).view(len(starts), -1)
        filtered = self.filters(windows).relu()
        responses = filtered.new_zeros(*mask.shape, self.filters.out_features)
        responses[rows, tokens] = filtered
        return self.output(responses.max(dim=1).values)


@DomainHead.register("rnn")
class RnnHead(DomainHead):
    """An LSTM in each direction, averaged over the tokens."""

    def __init__(self, input_dim: int, num_domains: int, hidden_dim: int = 100) -> None:
        super().__init__()
        self.rnn = HighwayRnn(input_dim, hidden_dim, num_layers=2)
        self.output = nn.Linear(hidden_dim, num_domains)

    def forward(self, features: Tensor, mask: Tensor) -> Tensor:
        return self.output(mean_token(self.rnn(features, mask), mask))


@DomainHead.register("per_token")
class PerTokenHead(DomainHead):
    """Classifies each token alone. With `hidden_dim` 0, the softmax of Yang et al. 2019."""

    def __init__(self, input_dim: int, num_domains: int, hidden_dim: int = 100) -> None:
        super().__init__()
        hidden = [nn.Linear(input_dim, hidden_dim), nn.ReLU()] if hidden_dim else []
        self.layers = nn.Sequential(*hidden, nn.Linear(hidden_dim or input_dim, num_domains))

    def forward(self, features: Tensor, mask: Tensor) -> Tensor:
        return self.layers(features)


@DomainHead.register("feedforward")
class FeedForwardHead(PerTokenHead):
    """One hidden layer on the mean of the tokens."""

    def forward(self, features: Tensor, mask: Tensor) -> Tensor:
        return self.layers(mean_token(features, mask))


def mean_token(features: Tensor, mask: Tensor) -> Tensor:
    """Shape: (batch, width)."""
    return (features * mask.unsqueeze(-1)).sum(dim=1) / mask.sum(dim=1, keepdim=True).clamp(min=1)
