"""Reading name lists."""

import unicodedata
from pathlib import Path

from schemas.errors import UsageError
from transforms.ingest.tables.rows import TABLE_SUFFIXES, read_rows
from transforms.tagging.names import Name
from transforms.text.decoding import read_text
from transforms.text.tokeniser import tokenise

LONGEST_NAME = 20


def read_names(file: Path) -> list[Name]:
    """A table with the columns `name` and `type`, or a name a line in a file that is named for their type."""
    if file.suffix.lower() in TABLE_SUFFIXES:
        entries = [(row.locator, row.cells["name"], row.cells["type"]) for row in read_rows(file, ["name", "type"])]
    else:
        lines = [(number, *line.partition("\t")[::2]) for number, line in enumerate(read_text(file).splitlines(), 1)]
        entries = [(f"line {at}", name, label.strip() or file.stem) for at, name, label in lines if name.strip()]
    tokens = tokenise([unicodedata.normalize("NFC", name) for _, name, _ in entries])
    forms = tokens.forms()
    names: list[Name] = []
    for (locator, _, name_type), start, end in zip(entries, tokens.documents, tokens.documents[1:], strict=False):
        if not (0 < end - start <= LONGEST_NAME and name_type.strip()):
            raise UsageError(f"{file}, {locator}: expected a name of 1 to {LONGEST_NAME} words, and its type")
        names.append((forms[start:end], "_".join(name_type.upper().split())))
    return names
