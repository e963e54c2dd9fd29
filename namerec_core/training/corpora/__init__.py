"""Readers of labelled pages, labelled prose and bibliographies."""
