"""Hiding the mentions and links in a tweet."""

import re
from collections.abc import Iterator

from transforms.orthography.edits import Edit

# Each choice starts with a plain letter, which lets the search skip ahead.
_MASKS = re.compile(r"h(?<!\wh)ttps?://\S*[\w/]|p(?<!\wp)ic\.twitter\.com/\w+|@(?<![\w@]@)\w{1,15}\b")


def masks(text: str) -> Iterator[Edit]:
    for match in _MASKS.finditer(text):
        start, end = match.span()
        yield start, end, "<user>" if text[start] == "@" else "<link>"
