"""The `Labeller`, and all that it does around a network."""
