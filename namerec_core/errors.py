"""Errors whose message is meant for the user: it names the input, the cause and the way out."""


class NamerecError(Exception):
    """The work could not be done."""


class UsageError(NamerecError, ValueError):
    """An argument or a setting is wrong, so no work was started."""
