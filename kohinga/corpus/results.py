"""A result table as a terminal table, CSV or JSON."""

import io
import re
from collections.abc import Iterator

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from transforms.cores import in_parallel

_FORMULA = r"^(?:[\s\pZ]*[=+\-@＝＋－＠]|[\t\r\n])"
# Control characters command a terminal, and the direction marks reorder its line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ODD_WIDTH = re.compile("[^\x00-\u02ff\u2010-\u2027]")
_BATCH = 10_000
_LEAST_CONTEXT = 30


def with_notes(table: pa.Table, **notes: int) -> pa.Table:
    """Totals that belong to the whole result go in the schema's metadata."""
    return table.replace_schema_metadata({name: str(value) for name, value in notes.items()})


def notes_of(table: pa.Table) -> dict[str, int]:
    return {name.decode(): int(value) for name, value in (table.schema.metadata or {}).items()}


def _batches(table: pa.Table) -> list[pa.RecordBatch]:
    return [batch for batch in table.to_batches(_BATCH) if len(batch)]


def as_csv(table: pa.Table) -> Iterator[str]:
    """Excel needs the byte-order mark to read UTF-8, and takes a cell that starts with `'` as text."""
    from pyarrow import csv

    def rows(batch: pa.RecordBatch) -> str:
        columns = [_not_formulas(column) if column.type == pa.string() else column for column in batch.columns]
        options = csv.WriteOptions(include_header=False)
        csv.write_csv(pa.table(columns, table.column_names), file := io.BytesIO(), options)
        return file.getvalue().decode()

    yield "\ufeff" + ",".join(table.column_names) + "\n"
    yield from in_parallel(rows, _batches(table))


def _not_formulas(texts: pa.Array) -> pa.Array:
    is_formula = pc.match_substring_regex(texts, _FORMULA)
    return (
        pc.if_else(is_formula, pc.binary_join_element_wise("'", texts, ""), texts) if is_formula.true_count else texts
    )


def as_json(table: pa.Table) -> Iterator[str]:
    yield "["
    for number, batch in enumerate(_batches(table)):
        yield "," * bool(number) + b",".join(b"\n" + orjson.dumps(row) for row in batch.to_pylist()).decode()
    yield "\n]\n"


def cell_text(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    return _UNPRINTABLE.sub("�", str(value or ""))


def _width(text: str) -> int:
    if not _ODD_WIDTH.search(text):
        return len(text)
    from wcwidth import wcswidth  # Slow to import, and seldom needed.

    return wcswidth(text)


def as_table(table: pa.Table, width: int | None = None) -> Iterator[str]:
    """A concordance has its hits aligned, and its context trimmed towards `width`."""
    is_concordance = "hit" in table.column_names
    if is_concordance:
        facts = [name for name in ("spelling", "source", "date", "url") if table[name].null_count < len(table)]
        table = table.select(["left", "hit", "right", *facts])
    columns = {name: [name, *map(cell_text, table[name].to_pylist())] for name in table.column_names}
    if is_concordance and width:
        taken = sum(max(map(_width, cells)) + 2 for name, cells in columns.items() if name not in ("left", "right"))
        room = max((width - taken - 2) // 2, _LEAST_CONTEXT)
        columns["left"] = [cell if len(cell) <= room else "…" + cell[1 - room :] for cell in columns["left"]]
        columns["right"] = [cell if len(cell) <= room else cell[: room - 1] + "…" for cell in columns["right"]]
    for name, cells in columns.items():
        sizes = list(map(_width, cells))
        widest, to_right = max(sizes), name == "left" or table[name].type != pa.string()
        gaps = (" " * (widest - size) for size in sizes)
        columns[name] = [gap + cell if to_right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]
    return ("  ".join(row).rstrip() + "\n" for row in zip(*columns.values(), strict=True))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def summary(table: pa.Table) -> str:
    notes = notes_of(table)
    if "words" not in notes:
        shown = f"{len(table):,} of " * (len(table) != notes["hits"])
        hidden = f"; {notes['in_boilerplate']:,} more in boilerplate, not shown" * bool(notes["in_boilerplate"])
        return f"{shown}{counted(notes['hits'], 'hit')}{hidden}"
    hits = f"{counted(notes['hits'], 'hit')} in " if "hits" in notes else ""
    against = f", against {notes['reference_words']:,}" if "reference_words" in notes else ""
    return f"{counted(len(table), 'row')}, from {hits}{counted(notes['words'], 'word')}{against}"
