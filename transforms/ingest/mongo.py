"""A MongoDB collection as a source: `mongodb://host/database.collection`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

import bson
import pymongo
import xxhash
from bson.codec_options import CodecOptions, DatetimeConversion
from bson.raw_bson import RawBSONDocument

from schemas.errors import KohingaError, UsageError
from schemas.records import Record, Reject
from schemas.source import Source
from transforms.ingest.exports import converters_for
from transforms.ingest.fields import as_text
from transforms.sinks.mongo_address import known_addresses, with_secrets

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


def _address(source: Source) -> str:
    """A stored recipe has the user but no password, which then comes from the environment."""
    given = urlsplit(with_secrets(source.path))
    netloc = given.netloc
    for other in map(urlsplit, known_addresses() if given.username and not given.password else ()):
        if (other.username, other.netloc.rpartition("@")[2]) == (given.username, given.netloc.rpartition("@")[2]):
            netloc = other.netloc
    return given._replace(netloc=netloc, path="/" + collection_name(source).partition(".")[0]).geturl()


@contextmanager
def _collection(source: Source) -> Iterator[Any]:
    database, _, name = collection_name(source).partition(".")
    options = {} if "serverselectiontimeoutms" in source.path.lower() else {"serverSelectionTimeoutMS": 5000}
    try:
        client: Any = pymongo.MongoClient(_address(source), **options)  # type: ignore[arg-type]
    except (pymongo.errors.PyMongoError, ValueError):
        raise UsageError(f'source "{source.name}" is not a valid MongoDB address') from None
    try:
        with client:
            yield client[database].get_collection(name, _RAW)
    except pymongo.errors.PyMongoError as error:
        refused = isinstance(error, pymongo.errors.OperationFailure) and error.code in (13, 18)
        cause = "the server refused the user or password" if refused else type(error).__name__
        raise KohingaError(f'cannot read source "{source.name}" from MongoDB: {cause}') from None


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
