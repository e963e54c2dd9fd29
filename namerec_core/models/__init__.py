"""The neural taggers, their decoding, and the bundles that hold their weights."""
