"""Errors whose message is one line written for the user."""


class KohingaError(Exception):
    """The work failed. The command exits with status 1."""


class UsageError(KohingaError):
    """A path, recipe or option is wrong. The command exits with status 2."""


class Deferred(Exception):
    """The job was checked or handed over, not run, so there is no snapshot yet. The command exits with status 0."""
