"""Word vectors, and the domains that k-means finds with them."""
