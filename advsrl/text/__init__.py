"""From raw text to sentences, words and word pieces."""
