"""CSV and TSV, with any usual separator."""

import csv
import io
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice

from transforms.ingest.entry import Entry
from transforms.ingest.limits import RECORD_BYTES, TooLarge, Unreadable
from transforms.ingest.streams import text_of, whole_lines
from transforms.ingest.tables.headers import SAMPLE_ROWS, Cells, header_index, known_count

_ONE_COLUMN = "\x1f"  # A separator that does not occur.
_LONG_LINE = "\0\n"  # Stands for a line that is past the size limit.


def find_header(entry: Entry, known: Collection[str]) -> tuple[str, int, list[str]] | None:
    """A delimited file's separator, the line on which its header ends, and the header."""
    first = text_of(entry.opening(2048).partition(b"\n")[0])
    for separator in ",\t;":
        # Most files start with a header that nothing could outrank.
        if '"' not in first and len(first) < 1000 and known_count(cells := first.split(separator), known) > 2:
            return separator, 1, cells
    opening = text_of(entry.opening())
    best, best_score = None, None
    for separator in "\t,;|" if entry.suffix == ".tsv" else ",\t;|":
        if best and separator not in opening:
            continue
        reader = csv.reader(io.StringIO(opening), delimiter=separator)
        sample = list(islice(((reader.line_num, row) for row in reader if any(map(str.strip, row))), SAMPLE_ROWS))
        if not sample:
            return None
        rows = [row for _, row in sample]
        at = header_index(rows, known)
        width = len(rows[at])
        regular = sum(len(row) == width for row in rows[at:]) / len(rows) if width > 1 else 0
        score = (known_count(rows[at], known), regular, width)
        if best_score is None or score > best_score:
            best, best_score = (separator if width > 1 else _ONE_COLUMN, *sample[at]), score
    return best


def is_spaced(header: Sequence[str]) -> bool:
    """Whether the file was typed with a space after each separator."""
    return len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])


def _lines(entry: Entry) -> Iterator[str]:
    blocks = whole_lines(entry.byte_blocks())
    return chain.from_iterable(io.StringIO(_LONG_LINE if block is None else text_of(block)) for block in blocks)


def delimited_rows(entry: Entry, separator: str, header_end: int, header: list[str]) -> Iterator[tuple[int, Cells]]:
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
