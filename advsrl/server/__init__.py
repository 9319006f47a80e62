"""A labeller over HTTP."""

from advsrl.server.admission import Limits
from advsrl.server.app import create_app, serve

__all__ = ["Limits", "create_app", "serve"]
