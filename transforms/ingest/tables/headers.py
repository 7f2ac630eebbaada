"""A table's rows, and telling its header from a title above it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from transforms.ingest.fields import name_key

SAMPLE_ROWS = 40
Cells = list[str] | str  # A row, or the reason why it cannot be read.


@dataclass(frozen=True)
class Table:
    names: list[str]
    rows: Iterator[tuple[int, Cells]]  # Numbered as an editor or a spreadsheet would; each as long as `names`.
    unit: str  # What a number counts: `line`, `row` or `sheet 2, row`.


def known_count(row: Sequence[str], known: Collection[str]) -> int:
    return len({key for cell in row if len(cell) < 60 and (key := name_key(cell)) in known})


def header_index(rows: Sequence[Sequence[str]], known: Collection[str]) -> int:
    """The row with most known names, or else the first that is about as full as the table."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    best, most = next(at for at, count in enumerate(filled) if count > sorted(filled)[len(filled) // 2] / 2), 0
    for at, row in enumerate(rows[:12]):
        count = known_count(row, known)
        # One known word proves little: it may be a title, or a value under the true header.
        fits = filled[at] > max(filled[:at], default=0) or (at and max(filled) == 1)
        if count > most and (count > 1 or fits):
            best, most = at, count
            if count > 1 and filled[at] == max(filled):
                break
    return best


def column_names(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)
