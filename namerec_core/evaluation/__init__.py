"""How right a model's names are."""
