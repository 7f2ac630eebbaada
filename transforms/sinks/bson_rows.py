"""Runs of a table's rows as BSON arrays of documents, made column by column with no Python object per row."""

import struct
from itertools import pairwise

import bson
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transforms.arrays import owners_of

_BINARY = pa.large_binary()
_NUMBERS = {pa.int32(): (b"\x10", "<i4"), pa.float32(): (b"\x01", "<f8"), pa.bool_(): (b"\x08", "u1")}


def _bytes_of(values: np.ndarray) -> pa.Array:
    offsets = np.arange(len(values) + 1, dtype=np.int64) * values.itemsize
    return pa.Array.from_buffers(_BINARY, len(values), [None, pa.py_buffer(offsets), pa.py_buffer(values)])


def _join(*pieces: pa.Array | bytes) -> pa.Array:
    """A null piece adds nothing."""
    parts = [pa.scalar(piece, _BINARY) if isinstance(piece, bytes) else piece for piece in (*pieces, b"")]
    return pc.binary_join_element_wise(*parts, null_handling="replace")


def _fields(name: str, column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        text = column.dictionary.cast(_BINARY)
        sizes = _bytes_of((pc.binary_length(text).to_numpy() + 1).astype("<i4"))
        return _join(b"\x02" + name.encode() + b"\0", sizes, text, b"\0").take(column.indices)
    code, layout = _NUMBERS[column.type]
    values = column.fill_null(pa.scalar(0).cast(column.type)).to_numpy(zero_copy_only=False).astype(layout)
    fields = np.empty(len(column), [("name", f"V{len(name) + 2}"), ("value", layout)])
    fields["name"], fields["value"] = code + name.encode() + b"\0", values.round(4) if layout == "<f8" else values
    encoded = _bytes_of(fields.view(np.uint8).view(f"V{fields.itemsize}"))
    return pc.if_else(column.is_valid(), encoded, None) if column.null_count else encoded


def encode_runs(table: pa.Table, offsets: np.ndarray) -> list[memoryview]:
    """The elements of each run's array. Text columns are dictionary-encoded, and a null is left out."""
    if not len(table):
        return [memoryview(b"")] * (len(offsets) - 1)
    columns = {name: table[name].combine_chunks() for name in table.column_names if table[name].null_count < len(table)}
    bodies = _join(*(_fields(name, column) for name, column in columns.items()))
    places = np.arange(len(table)) - offsets[owners_of(offsets)]
    keys = pa.array([b"\x03%d\0" % place for place in range(int(np.diff(offsets).max()))], _BINARY).take(places)
    elements = _join(keys, _bytes_of((pc.binary_length(bodies).to_numpy() + 5).astype("<i4")), bodies, b"\0")
    bounds, data = np.frombuffer(elements.buffers()[1], np.int64)[offsets].tolist(), memoryview(elements.buffers()[2])
    return [data[first:last] for first, last in pairwise(bounds)]


def with_array(fields: dict[str, object], name: str, elements: memoryview | None) -> bytes:
    """A whole BSON document: these fields, then an array of encoded elements."""
    head = bson.encode(fields)
    if elements is None:
        return head
    array = b"\x04" + name.encode() + b"\0" + struct.pack("<i", len(elements) + 5)
    return b"".join(
        [struct.pack("<i", len(head) + len(array) + len(elements) + 1), head[4:-1], array, elements, b"\0\0"]
    )
