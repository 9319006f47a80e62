"""A fast highway RNN."""

from advsrl_plugin.modules.highway.encoder import HighwayRnn

__all__ = ["HighwayRnn"]
