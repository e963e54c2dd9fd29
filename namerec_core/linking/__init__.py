"""A user's list of people -> links to the people found."""
