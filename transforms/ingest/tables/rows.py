"""A table that the user names by itself, such as labelled uses or a gazetteer."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from schemas.errors import UsageError
from schemas.source import Source
from transforms.ingest.archives import decompressed
from transforms.ingest.entry import Entry, Neighbours
from transforms.ingest.fields import name_key
from transforms.ingest.files import read_chunks
from transforms.ingest.limits import reason_for
from transforms.ingest.tables import tables_in

TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx")


@dataclass(frozen=True)
class Row:
    number: int
    locator: str  # Such as `line 12` or `row 3`, for messages.
    cells: dict[str, str]


def read_rows(file: Path, columns: Collection[str] = (), optional: Collection[str] = ()) -> Iterator[Row]:
    """The rows of a CSV, TSV or XLSX file that the user named. Anything wrong with it is a one-line `UsageError`.

    The header must have all of `columns`. These and `optional` match whatever their case, spaces, punctuation and
    macrons, and key `cells` as you spell them; other columns are keyed as the file spells them. Cells are not stripped.
    """
    wanted = {name_key(name): name for name in (*columns, *optional)}
    try:
        entry = decompressed(Entry(file.name, read_chunks(str(file)), Neighbours(Source(name="table", path=str(file)))))
        seen: list[str] = []
        for table in tables_in(entry, wanted):
            names = [wanted.get(name_key(name), name) for name in table.names]
            if set(columns) <= set(names):
                for number, cells in table.rows:
                    if isinstance(cells, str):
                        raise UsageError(f"{file}, {table.unit} {number}: {cells}")
                    yield Row(number, f"{table.unit} {number}", dict(zip(names, cells, strict=True)))
                return
            seen = seen or names
    except UsageError:
        raise
    except Exception as error:
        raise UsageError(f"{file}: {reason_for(error)}") from None
    missing = ", ".join(name for name in columns if name not in seen)
    raise UsageError(f"{file} has no column named {missing}: it has {', '.join(seen)}" if seen else f"{file} is empty")


def tidy_rows(file: Path, columns: Sequence[str], optional: Sequence[str] = ()) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, for messages, and the named cells that it has, in NFC and on one line."""
    place = f"{file}, "
    for row in read_rows(file, columns, optional):
        cells = {name: row.cells[name] for name in (*columns, *optional) if name in row.cells}
        yield place + row.locator, {n: unicodedata.normalize("NFC", " ".join(c.split())) for n, c in cells.items()}
