"""From requests to labelled sentences."""
