"""The user's tables: readings of word forms, and meanings of tags."""

import csv
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from schemas.errors import UsageError
from transforms.morphology.tag_mapping import FEATURE, Part, parts_of
from transforms.morphology.tag_tables import PARTS_OF_SPEECH
from transforms.text.decoding import read_text

Row = TypeVar("Row")
_LINES_TRIED = 200
_FORM = "form/word/wordform/token/surface"
_HEADERS = (
    (_FORM, "lemma", "upos/pos", "feats/features"),
    (_FORM, "lemma", "upos/pos"),
    (_FORM, "analysis/analyses/reading/readings"),
    ("tag/tags", "meaning/ud"),
)


def read_readings(file: Path) -> dict[str, list[list[Part]]]:
    """Rows of `form, analysis` (what `hfst-lookup` prints) or of `form, lemma, UPOS, FEATS`."""
    table: dict[str, list[list[Part]]] = {}
    for form, parts in _read(file, _reading_row, "a form and its analysis, or a form, lemma, UPOS and FEATS"):
        if parts[-1][1] not in (["?"], []):  # How analysers give back a word that they do not know.
            table.setdefault(form, []).append(parts)
    return table


def read_tag_meanings(file: Path) -> dict[str, str]:
    return dict(_read(file, _meaning_row, "a tag and its meaning, such as `NOUN` or `Number=Plur|Person=3`"))


def _reading_row(cells: Sequence[str]) -> tuple[str, list[Part]] | None:
    if len(cells) < 2 or not all(cells[:2]):
        return None
    if len(cells) > 2 and cells[2].upper() in PARTS_OF_SPEECH:
        features = [feature for cell in cells[3:4] for feature in cell.split("|") if feature not in ("", "_")]
        valid = all(map(FEATURE.fullmatch, features))
        return (cells[0], [(cells[1], [cells[2].upper(), *features])]) if valid else None
    parts = parts_of(cells[1])
    echoed = cells[0].lower() == cells[1].lower()
    return (cells[0], parts) if echoed or any(tags for _, tags in parts) else None


def _meaning_row(cells: Sequence[str]) -> tuple[str, str] | None:
    items = " ".join(cells[1:]).replace("|", " ").split()
    items = [item.upper() if item.upper() in PARTS_OF_SPEECH else item for item in items]
    valid = (
        items and cells[0] and all(item == "_" or item in PARTS_OF_SPEECH or FEATURE.fullmatch(item) for item in items)
    )
    return (cells[0].removeprefix("+"), " ".join(item for item in items if item != "_")) if valid else None


def _read(file: Path, parse: Callable[[Sequence[str]], Row | None], expected: str) -> list[Row]:
    """A title or header above the first good row is passed over. Any other row that is not good is an error."""
    rows: list[Row] = []
    order: list[int] = []
    doubtful = None  # The line just above the first good row, if it looks like a row and is no header.
    for locator, written in _sheet_rows(file) if file.suffix.lower() == ".xlsx" else _text_rows(file, parse):
        cells = [unicodedata.normalize("NFC", cell.strip()) for cell in written]
        if not any(cells):
            continue
        if not rows and (named := _column_order(cells)):
            order, doubtful = named, None
        elif row := parse([cells[at] if at < len(cells) else "" for at in order] or cells):
            if doubtful:
                raise UsageError(f"{file}, {doubtful}: expected {expected}, or a header that names those columns")
            rows.append(row)
        elif rows or order:
            raise UsageError(f"{file}, {locator}: expected {expected}")
        else:
            doubtful = locator if len(cells) > 1 and all(cells[:2]) else None
    if not rows:
        raise UsageError(f"{file} has no row with {expected}")
    return rows


def _column_order(cells: Sequence[str]) -> list[int]:
    """Where the columns are, if this row is a header."""
    names = ["".join(filter(str.isalpha, cell.lower())) for cell in cells]
    for layout in _HEADERS:
        found = [next((at for at, name in enumerate(names) if name in column.split("/")), -1) for column in layout]
        if -1 not in found:
            return found
    return []


def _sheet_rows(file: Path) -> Iterator[tuple[str, list[str]]]:
    from transforms.ingest.tables.rows import read_rows

    for number, row in enumerate(read_rows(file)):
        if number == 0:  # What was taken for a header may be the first reading.
            yield "the first row", list(row.cells)
        yield row.locator, list(row.cells.values())


def _text_rows(file: Path, parse: Callable[[Sequence[str]], object]) -> Iterator[tuple[str, list[str]]]:
    """An analyser's output is not CSV: it has no header, its rows vary in width, and it quotes nothing."""
    lines = read_text(file).splitlines()

    def fit(separator: str) -> int:
        rows = [_cells(line, separator) for line in lines[:_LINES_TRIED]]
        return _LINES_TRIED if any(map(_column_order, rows)) else sum(map(bool, map(parse, rows)))

    separator = max("\t,;| ", key=fit)
    for number, line in enumerate(lines, 1):
        if not line.startswith("# "):
            yield f"line {number}", _cells(line, separator)


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    cells = line.split(separator)
    # Analysers print a quotation mark bare, and spreadsheets quote it.
    if '"' in line and cells[0] != '"':
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            cells = line.split(separator)
    return [cell.strip() for cell in cells]
