"""The extract stage: `pages` -> names, and then the facts that each page tells."""
