"""The parts of the tagger. Each can be used in another model."""
