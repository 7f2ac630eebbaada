"""Bytes to text, in the encodings that our users have."""

import sys
import unicodedata
from pathlib import Path

from schemas.errors import UsageError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str:
    """Raises `ValueError` for bytes that are not text. Left to guess freely, the library reads `tërä` as Baltic."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    if not readings:
        raise ValueError("not text in UTF-8, UTF-16 or Windows-1252")
    # The library ranks by how natural the text looks, which can put `MÃ¤ori` above `Mäori`.
    return str(min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset))


def read_text(file: Path) -> str:
    """A file that the user named, whole."""
    try:
        return decode(file.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{file} is {error}") from None


def read_input(file: str | Path | None) -> str:
    """A named file, or standard input for none or `-`."""
    if file is not None and str(file) != "-":
        return read_text(Path(file))
    try:
        return decode(sys.stdin.buffer.read())
    except ValueError as error:
        raise UsageError(f"standard input is {error}") from None


def read_lines(file: Path) -> list[str]:
    return unicodedata.normalize("NFC", read_text(file)).splitlines()
