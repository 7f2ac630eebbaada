"""A MongoDB collection as a source: `mongodb://host/database.collection`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

import bson
import xxhash
from bson.codec_options import CodecOptions, DatetimeConversion
from bson.raw_bson import RawBSONDocument

from schemas.errors import UsageError
from schemas.records import Record, Reject
from schemas.source import Source
from transforms.ingest.exports import converters_for
from transforms.ingest.fields import as_text
from transforms.storage import mongo_address

DOCUMENTS_PER_SPLIT = 4096  # On average.
_RAW: CodecOptions[Any] = CodecOptions(RawBSONDocument)
_TOLERANT: CodecOptions[Any] = CodecOptions(
    unicode_decode_error_handler="replace", datetime_conversion=DatetimeConversion.DATETIME_AUTO
)

IdRange = tuple[bytes | None, bytes | None]  # From the first, up to the second; each is `{_id: ...}` as BSON.


def collection_name(source: Source) -> str:
    """Reads the address by hand, because the library's complaints about one quote its password."""
    after_host = source.path.partition("://")[2].rpartition("@")[2].partition("?")[0].partition("/")[2]
    name = unquote(after_host).replace("/", ".", 1)
    if not all(name.partition(".")):
        raise UsageError(f'source "{source.name}" names no collection: write mongodb://HOST/DATABASE.COLLECTION')
    return name


@contextmanager
def _collection(source: Source) -> Iterator[Any]:
    database_name, _, name = collection_name(source).partition(".")
    with mongo_address.database(source.path, database_name) as database:
        yield database.get_collection(name, _RAW)


def plan_ranges(source: Source) -> list[tuple[IdRange, int]]:
    """Reads only the index. A range ends at an id whose hash says so, so new documents disturb few ranges."""
    with _collection(source) as collection:
        starts: list[bytes | None] = [None]
        counts = [0]
        for key in collection.find({}, {"_id": 1}).hint([("_id", 1)]):
            raw = bytes(key.raw)
            if counts[-1] and xxhash.xxh3_64_intdigest(raw) % DOCUMENTS_PER_SPLIT == 0:
                starts.append(raw)
                counts.append(0)
            counts[-1] += 1
        if not counts[0]:
            raise UsageError(f'source "{source.name}": the collection {collection.full_name} is missing or empty')
        sample = [len(document.raw) for document in collection.find().limit(100)]
    ranges = zip(starts, [*starts[1:], None], strict=True)
    return [(ids, count * sum(sample) // len(sample)) for ids, count in zip(ranges, counts, strict=True)]


def range_bytes(source: Source, ids: IdRange) -> Iterator[bytes]:
    """Each document as BSON. Index bounds, unlike `$gte` and `$lt`, cover ids of every type."""
    with _collection(source) as collection:
        cursor = collection.find().hint([("_id", 1)])
        for bound, apply in zip(ids, (cursor.min, cursor.max), strict=True):
            if bound:
                apply(list(RawBSONDocument(bound).items()))
        for document in cursor:
            yield document.raw


def read_range(source: Source, ids: IdRange) -> Iterator[Record | Reject]:
    path, converters = collection_name(source), converters_for(source)
    for raw in range_bytes(source, ids):
        fields = bson.decode(raw, _TOLERANT)
        fields["_id"] = key = as_text(fields["_id"])
        yield converters[tuple(fields)](fields, path, f"_id {key}")
