"""The network that finds references on a page."""
