"""Errors whose message is one line written for the user, and the commonest checks."""

from collections.abc import Collection


class KohingaError(Exception):
    """The work failed. The command exits with status 1."""


class UsageError(KohingaError):
    """A path, recipe or option is wrong. The command exits with status 2."""


class Deferred(Exception):
    """The job was checked or handed over, not run, so there is no snapshot yet. The command exits with status 0."""


def check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise UsageError(f"{value!r} is not {what}; choose from {', '.join(dict.fromkeys(choices))}")


def check_range(name: str, value: int | None, least: int, most: int = 2**31) -> None:
    if value is not None and not least <= value <= most:
        raise UsageError(f"{name} must be {f'at least {least}' if value < least else f'at most {most}'}, not {value}")
