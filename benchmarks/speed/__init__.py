"""Our models and their peers: rate, peak memory and F1."""
