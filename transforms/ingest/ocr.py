"""Reads scanned pages with Tesseract, where it is installed with its Māori data."""

import os
import shutil
import subprocess
from functools import cache

MISSING = (
    "scanned pages need OCR: install Tesseract and its Māori data "
    "(on Debian, apt install tesseract-ocr tesseract-ocr-mri), then run again"
)


def engine() -> tuple[str, str] | None:
    """Tesseract's version and the languages to ask it for, or `None` if it cannot read Māori."""
    program = shutil.which("tesseract")
    return _engine(program) if program else None


@cache
def _engine(program: str) -> tuple[str, str] | None:
    try:
        version, languages = (
            subprocess.run([program, option], capture_output=True, text=True, timeout=60, check=True).stdout.split()
            for option in ("--version", "--list-langs")
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return (" ".join(version[:2]), "mri+eng" if "eng" in languages else "mri") if "mri" in languages else None


def read_image(pixels: bytes, width: int, height: int, dpi: int, languages: str) -> str:
    """The text of a grey image, a printed line a line, with a blank line after each paragraph."""
    return subprocess.run(
        ["tesseract", "stdin", "stdout", "-l", languages, "--dpi", str(dpi)],
        input=b"P5 %d %d 255\n%b" % (width, height, pixels),
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # The other cores have workers of their own.
        capture_output=True,
        timeout=300,
        check=True,
    ).stdout.decode(errors="replace")
