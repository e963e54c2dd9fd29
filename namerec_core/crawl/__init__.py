"""Folders, archives and tables -> pages; bytes -> the text that a browser shows."""
