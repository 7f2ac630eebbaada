"""The limits that docs/formats.md states, and the errors that become rejects."""

from schemas.errors import KohingaError

MB = 1 << 20

RECORD_BYTES = 32 * MB  # A line, row or JSON value, a web page, or the text of one document.
DOCUMENT_BYTES = 256 * MB  # One XML document, or the XML inside a DOCX.
MARKUP_NODES = 4_000_000  # Tags and attributes held at once; each costs up to 250 bytes.
ARCHIVE_DEPTH = 6
EXPANSION_ALLOWANCE = 64 * MB
EXPANSION_RATIO = 200


class Unreadable(Exception):
    """The message is a reject's reason: a fixed phrase, then `: detail`, and none of the record's text."""


class TooLarge(Unreadable):
    def __init__(self, what: str = "a record", limit: int = RECORD_BYTES) -> None:
        super().__init__(f"past the size limit: {what} is over {limit // MB} MB")


class ExpandsTooFar(Unreadable):
    def __init__(self) -> None:
        super().__init__(
            f"past the expansion limit: it unpacks to over {EXPANSION_RATIO} times its size; if you trust it, unpack it"
        )


def reason_for(error: Exception) -> str:
    """A library's own message may quote the text, so only its kind is given."""
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, KohingaError):
        return f"cannot be opened: {error}"
    if isinstance(error, RecursionError):
        return "past the nesting limit"
    if isinstance(error, MemoryError):
        return "past the size limit: out of memory"
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be opened: {error.strerror}"
    return f"damaged file: {type(error).__name__}; get a fresh copy"
