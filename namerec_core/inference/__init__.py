"""Texts -> names: bundles, devices, batches, decoding, and the choice of model."""
