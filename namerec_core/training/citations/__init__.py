"""What the citation reader learns from, and how."""
