"""The graph stage: `pages` and `mentions` -> owners, people, works and collaborations."""
