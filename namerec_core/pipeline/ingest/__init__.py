"""The ingest stage: inputs -> `pages`, and the tables that account for every other record."""
