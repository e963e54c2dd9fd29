"""The Lattice LSTM for Chinese (Zhang and Yang 2018)."""
