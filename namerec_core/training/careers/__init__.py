"""Training of the networks that find career facts."""
