"""CogNN, the co-guided neural network of section 4.1."""
