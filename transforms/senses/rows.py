"""Rows of the user's tables, tidied."""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx")


def rows_of(file: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, for messages, and its cells."""
    from transforms.ingest.tables import read_table

    for row in read_table(file, required, optional):
        cells = {name: unicodedata.normalize("NFC", " ".join(cell.split())) for name, cell in row.cells.items()}
        yield f"{file}, {row.locator}", cells
