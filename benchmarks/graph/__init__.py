"""How right and how fast the graph stage is."""
