"""From an archive to a model folder, and back."""
