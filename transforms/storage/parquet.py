"""Reading a store's Parquet files."""

from collections.abc import Sequence
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from transforms.storage.local import LocalStore
from transforms.storage.stores import Store


def _open(store: Store, name: str) -> BinaryIO:
    """Arrow reads a file of its own without Python's lock, so threads gain."""
    return pa.OSFile(f"{store.root}/{name}") if isinstance(store, LocalStore) else store.open(name)


def read_footer(store: Store, name: str) -> pq.FileMetaData:
    with _open(store, name) as file:
        return pq.read_metadata(file)


def read_parquet(
    store: Store, name: str, columns: Sequence[str] | None = None, dictionaries: Sequence[str] = ()
) -> pa.Table:
    """The columns in `dictionaries` come as codes into their distinct values."""
    with _open(store, name) as file:
        return pq.ParquetFile(file, read_dictionary=dictionaries, pre_buffer=False).read(columns, use_threads=False)
