"""Open corpora, built from their public sources."""
