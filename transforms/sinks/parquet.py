"""Writing one file of a snapshot's table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from schemas.source import Source
from schemas.tables import REJECTS, RIGHTS

_RISING = ("sentence", "start", "end", "original_start", "original_end")
_UNREPEATED = ("id", "source_id", "text", "text_original", "locator", "checksum", "duplicate_of", *_RISING)


def constant(value: str | None, length: int) -> pa.Array:
    if value is None:
        return pa.nulls(length, pa.string())
    return pa.DictionaryArray.from_arrays(np.zeros(length, np.int32), [value], safe=False)


def source_facts(source: Source) -> dict[str, str | None]:
    return {"source": source.name, **{name: getattr(source, name) for name in RIGHTS}}


def table_of(schema: pa.Schema, columns: Mapping[str, pa.Array], source: Source) -> pa.Table:
    """In the schema's order, with the source's rights on every row, and null where a column is not given."""
    length = len(next(iter(columns.values())))
    given = {**columns, **{name: constant(value, length) for name, value in source_facts(source).items()}}
    arrays = [given[field.name] if field.name in given else pa.nulls(length, field.type) for field in schema]
    return with_schema(arrays, schema)


def rejects_rows(rejects: pa.Table, source: Source) -> pa.Table:
    return table_of(REJECTS, dict(zip(rejects.column_names, rejects.columns, strict=True)), source).cast(REJECTS)


def with_schema(arrays: Sequence[pa.Array], schema: pa.Schema) -> pa.Table:
    """The schema's names and nulls, with text that may be dictionary-encoded."""
    fields = (field.with_type(array.type) for array, field in zip(arrays, schema, strict=True))
    return pa.table(list(arrays), schema=pa.schema(fields))


def _leaves(schema: pa.Schema) -> list[str]:
    return [*schema.names, "metadata.key_value.key", "metadata.key_value.value"]


def write_table(
    file: BinaryIO, tables: Iterable[pa.Table], schema: pa.Schema, notes: dict[str, str] | None = None
) -> None:
    """Arrow's schema is left out, so that dictionary columns are plain text to every reader."""
    with (
        pq.ParquetWriter(
            file,
            schema,
            # zstd on whole texts would take longer than reading and cleaning them.
            compression={column: "snappy" if column.startswith("text") else "zstd" for column in _leaves(schema)},
            store_schema=False,
            use_dictionary=[column for column in schema.names if column not in _UNREPEATED],
            column_encoding={column: "DELTA_BINARY_PACKED" for column in schema.names if column in _RISING},
            write_statistics=[column for column in ("id", "date", "status") if column in schema.names],
            write_batch_size=1 << 14,
            dictionary_pagesize_limit=1 << 26,
        ) as writer,
    ):
        for table in tables:
            writer.write_table(table)
        writer.add_key_value_metadata(notes or {})
