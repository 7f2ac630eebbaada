"""Tables as people save them: any usual separator, a title above the header, empty rows, CSV or XLSX."""

from collections.abc import Collection, Iterator

from transforms.ingest.entry import Entry
from transforms.ingest.tables.delimited import delimited_rows, find_header
from transforms.ingest.tables.headers import Table, column_names
from transforms.ingest.tables.workbooks import sheets_in


def tables_in(entry: Entry, known: Collection[str]) -> Iterator[Table]:
    """`known` holds names, as `name_key` spells them, that help to find the header."""
    if entry.head.startswith(b"PK\3\4"):
        yield from sheets_in(entry, known)
    elif header := find_header(entry, known):
        separator, last_line, cells = header
        yield Table(column_names(cells), delimited_rows(entry, separator, last_line, cells), "line")
