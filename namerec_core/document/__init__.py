"""A page's bytes -> its Document: the text that a browser shows, with its blocks and links."""
