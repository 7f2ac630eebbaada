"""Parquet: a record a row."""

import pyarrow.parquet as pq

from transforms.ingest.entry import Entry, Results
from transforms.ingest.exports import converters_for, export_of
from transforms.ingest.fields import choose_columns
from transforms.ingest.limits import EXPANSION_ALLOWANCE, EXPANSION_RATIO, MB, ExpandsTooFar


def read(entry: Entry) -> Results:
    source, path, number = entry.source, entry.path, 0
    with entry.file() as file:
        allowed = EXPANSION_ALLOWANCE + EXPANSION_RATIO * file.seek(0, 2)
        table = pq.ParquetFile(file, buffer_size=MB, pre_buffer=False)
        names = tuple(dict.fromkeys(table.schema_arrow.names))
        if "." not in source.columns.get("text", ""):
            choose_columns(names, source.columns, export_of(names, source.format))  # One reject, not one a row.
        size = sum(table.metadata.row_group(group).total_byte_size for group in range(table.num_row_groups))
        if size > allowed:
            raise ExpandsTooFar
        converters = converters_for(entry)
        rows = max(1, min(256, 4 * MB * table.metadata.num_rows // max(size, 1)))
        for batch in table.iter_batches(rows, use_threads=False):
            # Repeated values are stored once, so the declared size is not the whole story.
            if (allowed := allowed - batch.nbytes) < 0:
                raise ExpandsTooFar
            for fields in batch.to_pylist():
                number += 1
                yield converters[names](fields, path, f"row {number}")
