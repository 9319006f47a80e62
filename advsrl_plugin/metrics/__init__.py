"""The scorers, as AllenNLP metrics."""
