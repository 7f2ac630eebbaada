"""The sheets of an XLSX file."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from transforms.ingest.archives import open_zip
from transforms.ingest.entry import Entry
from transforms.ingest.fields import as_text
from transforms.ingest.limits import DOCUMENT_BYTES, TooLarge
from transforms.ingest.tables.headers import SAMPLE_ROWS, Cells, Table, column_names, header_index

_SHEET_ROWS = 1 << 20  # The most that the format allows.
_ESCAPED_RETURN = re.compile(r"_x000D_\n?")


def sheets_in(entry: Entry, known: Collection[str]) -> Iterator[Table]:
    import warnings

    import openpyxl

    with entry.file() as file:
        if any(
            part.file_size > DOCUMENT_BYTES for part in open_zip(file).infolist() if "/worksheets/" not in part.filename
        ):
            raise TooLarge("a workbook's shared text", DOCUMENT_BYTES)  # Unlike a sheet, it is held in memory.
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        for count, sheet in enumerate(book.worksheets, 1):
            sheet.reset_dimensions()  # Some programs record them wrongly.
            rows = _filled(islice(sheet.iter_rows(values_only=True), _SHEET_ROWS))
            if sample := list(islice(rows, SAMPLE_ROWS)):
                at = header_index([cells for _, cells in sample], known)
                names = column_names(sample[at][1])
                unit = "row" if count == 1 else f"sheet {count}, row"
                yield Table(names, _fitted(chain(sample[at + 1 :], rows), len(names)), unit)


def _filled(rows: Iterable[Sequence[object]]) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(rows, 1):
        cells = ["" if value is None else _ESCAPED_RETURN.sub("\n", as_text(value)) for value in row]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield number, cells


def _fitted(rows: Iterable[tuple[int, list[str]]], width: int) -> Iterator[tuple[int, Cells]]:
    """Notes typed to the right of a sheet's last column are no part of the table."""
    for number, cells in rows:
        yield number, cells[:width] + [""] * (width - len(cells))
