"""XLSX sheets for people to correct, with a drop-down list in each column of labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from schemas.errors import UsageError

MOST_ROWS = 1_048_575  # Excel's limit, less the header.


@dataclass(frozen=True)
class Column:
    name: str
    width: int = 14
    choices: Sequence[str] = ()
    shade_below: float | None = None


def check_new_sheet(file: Path) -> None:
    if file.suffix.lower() != ".xlsx":
        raise UsageError(f"{file}: a sheet's name ends in .xlsx")
    if file.exists():
        raise UsageError(f"{file} exists and may hold corrections; choose another --out")


def write_sheet(file: Path, columns: Sequence[Column], rows: Sequence[Sequence[str | float]]) -> None:
    check_new_sheet(file)
    if len(rows) > MOST_ROWS:
        raise UsageError(f"a sheet holds {MOST_ROWS:,} rows at most, and this one would have {len(rows):,}")
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Annotation", "A2"
    # A list written into the rule itself could hold no comma, and 255 characters at most.
    choices = book.create_sheet("Choices")
    choices.sheet_state = "hidden"
    for number, column in enumerate(columns, 1):
        letter = get_column_letter(number)
        cells = f"{letter}2:{letter}{len(rows) + 1}"
        sheet.column_dimensions[letter].width = column.width
        sheet.cell(1, number, column.name).font = Font(bold=True)
        _fill((sheet.cell(row, number) for row in range(2, len(rows) + 2)), (row[number - 1] for row in rows))
        if column.choices:
            _fill((choices.cell(row + 1, number) for row in range(len(column.choices))), column.choices)
            rule = DataValidation("list", f"Choices!${letter}$1:${letter}${len(column.choices)}", sqref=cells)
            rule.showErrorMessage, rule.errorStyle, rule.error = True, "warning", "This label is new. Keep it?"
            sheet.add_data_validation(rule)
        if column.shade_below is not None:
            low = f"AND(ISNUMBER({letter}2),{letter}2<{column.shade_below})"
            sheet.conditional_formatting.add(cells, FormulaRule([low], fill=PatternFill(bgColor="FFE699")))
    file.parent.mkdir(parents=True, exist_ok=True)
    book.save(file)


def _fill(cells: Iterable[Cell], values: Iterable[str | float]) -> None:
    for cell, value in zip(cells, values, strict=True):
        if not isinstance(value, str):
            cell.value = value
        elif value:
            cell.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value)
            # Text stays text, after an edit too: `=A1` is no formula, and `3/4` no date.
            cell.data_type, cell.number_format = "s", "@"
