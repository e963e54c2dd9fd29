"""A Document and its names -> what that one page tells: its citations, and whose page it is."""
