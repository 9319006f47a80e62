"""Speed, measured beside the peer in the same run."""
