"""Person names: the label scheme, words with offsets, and the way between labels and names."""
