"""Builds the bundle that says which mentions are one person."""
