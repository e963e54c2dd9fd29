"""The graph stage: what extract found -> owners, people, works and collaborations."""
