"""The Spark stages, and the Delta tables that they write."""
