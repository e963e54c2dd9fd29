"""Corpora, augmentation, the trainer and the metrics."""
