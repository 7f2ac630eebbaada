"""Tables as people save them: any usual separator, a title above the header, empty rows, CSV or XLSX."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from transforms.ingest.archives import open_zip
from transforms.ingest.entry import Entry
from transforms.ingest.fields import as_text, name_key
from transforms.ingest.limits import DOCUMENT_BYTES, RECORD_BYTES, TooLarge, Unreadable
from transforms.ingest.streams import text_of, whole_lines

_ONE_COLUMN = "\x1f"  # A separator that does not occur.
_SAMPLE_ROWS = 40
_SHEET_ROWS = 1 << 20  # The most that the format allows.
_ESCAPED_RETURN = re.compile(r"_x000D_\n?")
_LONG_LINE = "\0\n"  # Stands for a line that is past the size limit.

Cells = list[str] | str  # A row, or the reason why it cannot be read.


@dataclass(frozen=True)
class Table:
    names: list[str]
    rows: Iterator[tuple[int, Cells]]  # Numbered as an editor or a spreadsheet would; each as long as `names`.
    unit: str  # What a number counts: `line`, `row` or `sheet 2, row`.


def tables_in(entry: Entry, known: Collection[str]) -> Iterator[Table]:
    """`known` holds names, as `name_key` spells them, that help to find the header."""
    if entry.head.startswith(b"PK\3\4"):
        yield from _sheets(entry, known)
    elif header := find_header(entry, known):
        separator, last_line, cells = header
        yield Table(_names(cells), _delimited_rows(entry, separator, last_line, cells), "line")


def find_header(entry: Entry, known: Collection[str]) -> tuple[str, int, list[str]] | None:
    """A delimited file's separator, the line on which its header ends, and the header."""
    first = text_of(entry.opening(2048).partition(b"\n")[0])
    for separator in ",\t;":
        # Most files start with a header that nothing could outrank.
        if '"' not in first and len(first) < 1000 and _known_count(cells := first.split(separator), known) > 2:
            return separator, 1, cells
    opening = text_of(entry.opening())
    best, best_score = None, None
    for separator in "\t,;|" if entry.suffix == ".tsv" else ",\t;|":
        if best and separator not in opening:
            continue
        reader = csv.reader(io.StringIO(opening), delimiter=separator)
        sample = list(islice(((reader.line_num, row) for row in reader if any(map(str.strip, row))), _SAMPLE_ROWS))
        if not sample:
            return None
        rows = [row for _, row in sample]
        at = _header_index(rows, known)
        width = len(rows[at])
        regular = sum(len(row) == width for row in rows[at:]) / len(rows) if width > 1 else 0
        score = (_known_count(rows[at], known), regular, width)
        if best_score is None or score > best_score:
            best, best_score = (separator if width > 1 else _ONE_COLUMN, *sample[at]), score
    return best


def is_spaced(header: Sequence[str]) -> bool:
    """Whether the file was typed with a space after each separator."""
    return len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])


def _known_count(row: Sequence[str], known: Collection[str]) -> int:
    return len({key for cell in row if len(cell) < 60 and (key := name_key(cell)) in known})


def _header_index(rows: Sequence[Sequence[str]], known: Collection[str]) -> int:
    """The row with most known names, or else the first that is about as full as the table."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    best, most = next(at for at, count in enumerate(filled) if count > sorted(filled)[len(filled) // 2] / 2), 0
    for at, row in enumerate(rows[:12]):
        count = _known_count(row, known)
        # One known word proves little: it may be a title, or a value under the true header.
        fits = filled[at] > max(filled[:at], default=0) or (at and max(filled) == 1)
        if count > most and (count > 1 or fits):
            best, most = at, count
            if count > 1 and filled[at] == max(filled):
                break
    return best


def _names(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def _lines(entry: Entry) -> Iterator[str]:
    blocks = whole_lines(entry.byte_blocks())
    return chain.from_iterable(io.StringIO(_LONG_LINE if block is None else text_of(block)) for block in blocks)


def _delimited_rows(entry: Entry, separator: str, header_end: int, header: list[str]) -> Iterator[tuple[int, Cells]]:
    """After a damaged row, reading starts again at its second line, so that an open quote swallows nothing."""
    csv.field_size_limit(RECORD_BYTES)
    width, number = len(header), max(entry.first_line, header_end + 1)
    unread = islice(_lines(entry), number - entry.first_line, None)
    taken: list[str] = []  # The lines of the row being read.
    again: list[str] = []  # Lines to read a second time, the next one last.
    reread, spaced = 0, is_spaced(header)

    def lines() -> Iterator[str]:
        size = 0
        while line := again.pop() if again else next(unread, ""):
            size = size + len(line) if taken else len(line)
            taken.append(line)
            if size > RECORD_BYTES or line == _LONG_LINE:
                raise csv.Error
            yield line

    while True:
        try:
            for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=spaced, strict=True):
                if len(cells) != width:
                    if any(map(str.strip, cells[width:])):
                        raise csv.Error
                    cells = cells[:width] + [""] * (width - len(cells))
                if (cells[0].strip() or any(map(str.strip, cells))) and cells != header:
                    yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield number, _read_alone(taken[0], separator, width)
            number += 1
            reread += sum(map(len, taken[1:])) + 20 * len(taken[1:])
            if reread > 8 * RECORD_BYTES + 1000 * number:
                raise Unreadable(f"damaged file: too many quotes are left open, up to line {number}") from None
            again.extend(reversed(taken[1:]))
            taken.clear()


def _read_alone(line: str, separator: str, width: int) -> Cells:
    """Files written without quoting have quotation marks that are only text."""
    if line == _LONG_LINE:
        return str(TooLarge())
    cells = line.removesuffix("\n").split(separator)
    if len(cells) == width and (separator in ("\t", _ONE_COLUMN) or line.count('"') % 2 == 0):
        return cells
    if '"' in line:
        return "damaged row: its quotes do not pair up, or it has more cells than the header"
    return f"damaged row: {len(cells)} cells under a header of {width}; put quotes around text that holds the separator"


def _sheets(entry: Entry, known: Collection[str]) -> Iterator[Table]:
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
            if sample := list(islice(rows, _SAMPLE_ROWS)):
                at = _header_index([cells for _, cells in sample], known)
                names = _names(sample[at][1])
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
