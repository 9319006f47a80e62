import torch

from advsrl_plugin.modules.conditioning import DistanceConditioning


def test_distances_are_signed_clipped_and_zero_on_the_target():
    conditioning = DistanceConditioning(1, embedding_dim=1, target_dim=1, max_distance=2)
    conditioning.distance.weight.data = torch.arange(-2.0, 3.0).unsqueeze(1)
    targets = torch.tensor([[0, 0, 0, 1, 1, 0, 0, 0], [1, 0, 1, 0, 0, 0, 0, 0]]).bool()
    distances = conditioning(torch.zeros(2, 8, 1), targets)[..., 1]
    assert distances.tolist() == [[-2, -2, -1, 0, 0, 1, 2, 2], [0, 1, 0, 2, 2, 2, 2, 2]]
