"""Training text made from name lists and bibliographies, whose labels are known by construction."""
