"""The references on a page."""
