"""Errors whose message is one line written for the user."""


class KohingaError(Exception):
    """The work failed. The command exits with status 1."""


class UsageError(KohingaError):
    """A path, recipe or option is wrong. The command exits with status 2."""
