"""A pretrained transformer as a word embedder."""

from advsrl_plugin.modules.transformer.embedder import TransformerWordEmbedder

__all__ = ["TransformerWordEmbedder"]
