"""From sentences to AllenNLP's instances, vocabulary and batches."""
