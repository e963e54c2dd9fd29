"""A multilingual encoder, for pages that are not in English or Chinese."""
