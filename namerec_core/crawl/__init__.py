"""Folders, archives and tables -> records."""
