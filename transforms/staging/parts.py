"""Staged work: a folder for each split, named for its content, with a folder for each part of it.

Reusing what is already there gives both resume after a crash and incremental refresh.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from transforms.ingest.record_tables import RECORD_COLUMNS, ROW_COST
from transforms.storage.parquet import read_parquet
from transforms.storage.stores import Store, read_json, write_json

STAGED = "staged"


@dataclass(frozen=True)
class Part:
    """A batch of records, what cleaning adds to each, and the tables made from them."""

    folder: str
    rows: int
    characters: int
    # Each withdrawn record's first row number and id, so that no other record's id changes; and its fingerprint
    # if copies of its text must go too, or else 0.
    gone: tuple[tuple[int, int, int], ...] = ()

    @property
    def records_file(self) -> str:
        return f"{self.folder}/records.parquet"

    @property
    def cleaned_file(self) -> str:
        return f"{self.folder}/cleaned.parquet"

    @property
    def work(self) -> int:
        return self.characters + ROW_COST * self.rows

    def read(self, store: Store, columns: Sequence[str]) -> pa.Table:
        """Each column from whichever file has it."""
        files = {name: self.records_file if name in RECORD_COLUMNS else self.cleaned_file for name in columns}
        tables = {
            file: read_parquet(store, file, [n for n in files if files[n] == file]) for file in set(files.values())
        }
        return pa.table({name: tables[file][name] for name, file in files.items()})


@dataclass(frozen=True)
class StagedSplit:
    key: str
    source: int  # Its place in the recipe, which is no part of what is stored.
    parts: tuple[Part, ...]
    rejects: int
    withdrawals: tuple[str, ...] = ()  # Digests of those that took records from it.

    @property
    def folder(self) -> str:
        return f"{STAGED}/{self.key}"

    @property
    def rejects_file(self) -> str:
        return f"{self.folder}/rejects.parquet"

    @property
    def index_file(self) -> str:
        return f"{self.folder}/split.json"

    def save(self, store: Store) -> None:
        """Call this last: it declares the split read."""
        write_json(store, self.index_file, {name: value for name, value in asdict(self).items() if name != "source"})

    @classmethod
    def find(cls, store: Store, key: str, source: int) -> "StagedSplit | None":
        if not store.exists(name := cls(key, source, (), 0).index_file):
            return None
        saved = read_json(store, name)
        parts = tuple(Part(**{**part, "gone": tuple(map(tuple, part["gone"]))}) for part in saved["parts"])
        if not all(store.exists(part.records_file) for part in parts):
            return None
        return cls(key, source, parts, saved["rejects"], tuple(saved["withdrawals"]))


def write_staged(store: Store, name: str, table: pa.Table) -> None:
    with store.create(name) as file:
        # Hashes do not compress.
        compression = {field.name: "none" if field.type == pa.uint64() else "lz4" for field in table.schema}
        pq.write_table(table, file, compression=compression, use_dictionary=False, write_statistics=False)


def packed(values: np.ndarray, offsets: np.ndarray) -> pa.Array:
    """Runs of an array as one binary value each, which Parquet stores many times faster than lists."""
    buffers = [None, pa.py_buffer(offsets * values.itemsize), pa.py_buffer(np.ascontiguousarray(values).view(np.uint8))]
    return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)


def unpacked(column: pa.ChunkedArray, dtype: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """The inverse of `packed`."""
    array = column.combine_chunks()
    offsets = np.frombuffer(array.buffers()[1] or bytes(8), np.int64)[array.offset : array.offset + len(array) + 1]
    data = np.frombuffer(array.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]]
    return data.view(dtype), (offsets - offsets[0]) // dtype.itemsize
