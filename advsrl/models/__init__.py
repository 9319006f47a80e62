"""The shipped models, each a model folder."""
