"""What one page says of positions, degrees and advisers."""
