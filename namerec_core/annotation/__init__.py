"""The annotation tool of section 3.2, for pages in the FinegrainedName format."""
