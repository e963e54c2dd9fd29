"""Citations -> the works that they cite."""
