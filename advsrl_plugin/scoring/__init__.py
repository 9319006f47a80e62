"""From gold and predicted sentences to counts, by each corpus's official rules."""
