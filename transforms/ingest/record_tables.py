"""Records as Arrow tables of a part's size."""

from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

import numpy as np
import orjson
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from schemas.records import Record, Reject
from schemas.tables import DOCUMENTS
from transforms.arrays import offsets_of

PART_CHARACTERS = 3_000_000
ROW_COST = 100  # In characters, so that a part of very short records is no larger in memory.
_TEXTS = ("path", "locator", "source_id", "title", "author", "date", "url", "layout")
RECORD_COLUMNS = ("id", "checksum", *_TEXTS, "metadata", "text_original")


def record_batches(results: Iterable[Record | Reject], rejects: list[Reject]) -> Iterator[list[Record]]:
    """A last batch that would be small joins the one before, since every part has a fixed cost."""
    full: list[Record] = []
    batch: list[Record] = []
    size = 0
    for result in results:
        if isinstance(result, Reject):
            rejects.append(result)
            continue
        batch.append(result)
        size += len(result.text) + ROW_COST + sum(map(len, result.metadata.values()))
        if full and size >= PART_CHARACTERS // 2:
            yield full
            full = []
        if size >= PART_CHARACTERS:
            full, batch, size = batch, [], 0
    if full or batch:
        yield full + batch


def records_table(records: list[Record], source_name: str) -> pa.Table:
    """`id` is before repeats are told apart, and `checksum` covers all that a record holds."""
    texts, fields = [record.text for record in records], [record.metadata for record in records]
    own_ids = (record.source_id or xxh3_64_intdigest(record.text.encode()) for record in records)
    identities = ((source_name, record.path, own) for record, own in zip(records, own_ids, strict=True))
    contents = map(attrgetter("text", "title", "author", "date", "url", "metadata"), records)
    hashes = (np.fromiter(map(xxh3_64_intdigest, map(orjson.dumps, own)), np.uint64) for own in (identities, contents))
    names, values = (_strings(chain.from_iterable(map(view, fields))) for view in (dict.keys, dict.values))
    metadata = pa.MapArray.from_arrays(
        offsets_of(list(map(len, fields))), names, values, DOCUMENTS.field("metadata").type
    )
    copied = (_strings(map(attrgetter(name), records)) for name in _TEXTS)
    return pa.table([*hashes, *copied, metadata, _strings(texts)], RECORD_COLUMNS)


def rejects_table(rejects: list[Reject]) -> pa.Table:
    return pa.table({name: _strings(map(attrgetter(name), rejects)) for name in ("path", "locator", "reason")})


def _strings(values: Iterable[str | None]) -> pa.Array:
    return pa.array(list(values), pa.string())
