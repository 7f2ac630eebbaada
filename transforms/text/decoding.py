"""Bytes to text, in the encodings that our users have."""

from pathlib import Path

from schemas.errors import UsageError


def decode(data: bytes) -> str:
    """Raises `ValueError` for bytes that are not text. Left to guess freely, the library reads `tërä` as Baltic."""
    from charset_normalizer import from_bytes

    best = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0, preemptive_behaviour=False
    ).best()
    if best is None:
        raise ValueError("not text in UTF-8, UTF-16 or Windows-1252")
    return str(best)


def read_text(file: Path) -> str:
    """A file that the user named, whole."""
    try:
        return decode(file.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{file} is {error}") from None
