"""The career facts of all pages -> one record for each person."""
