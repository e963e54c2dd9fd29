"""Training the lattice model."""
