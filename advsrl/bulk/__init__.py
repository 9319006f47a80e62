"""Labelling files of any size: inputs become items, workers label them, an output joins them."""
