"""File systems, ids, users' own files, and what a folder of tables holds."""
