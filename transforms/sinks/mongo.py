"""MongoDB follows the snapshot. Each document that we write is stamped, and no other is touched."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from pymongo import IndexModel, ReplaceOne
from pymongo.errors import BulkWriteError

from schemas.tables import RIGHTS, TOKENS
from transforms.arrays import offsets_of
from transforms.sinks.bson_rows import encode_runs
from transforms.sinks.mongo_documents import encode, encode_in_parts, fields_of
from transforms.staging.job import digest
from transforms.storage import mongo_address
from transforms.storage.parquet import read_parquet
from transforms.storage.snapshots import Snapshot, read_identity
from transforms.storage.stores import Store

DOCUMENTS, PARTS, STATE = "documents", "document_parts", "kohinga_state"
_TOKEN_COLUMNS = [name for name in TOKENS.names if name not in ("source", *RIGHTS)]
_LABELS = [name for name in _TOKEN_COLUMNS if TOKENS.field(name).type == pa.string()]
_INDEXES = {
    DOCUMENTS: ["source", "date", "status", "tokens.key", [("kohinga.corpus", 1), ("_id", 1)]],
    PARTS: ["document_id", "tokens.key"],
}
_TOKENS_A_WRITE, _ROWS_A_WRITE = 60_000, 5_000
_OURS = {"kohinga.corpus": {"$exists": True}}


@dataclass(frozen=True)
class PartCopy:
    store: Store
    corpus: str
    documents: str
    tokens: str | None


def check_server(address: str) -> None:
    """Fails now, not after the work, if the server is out of reach or refuses the login."""
    with mongo_address.database(address) as database:
        database[DOCUMENTS].delete_many({"_id": {"$in": []}})


def is_up_to_date(snapshot: Snapshot, address: str) -> bool:
    corpus = read_identity(snapshot.store)["id"]
    with mongo_address.database(address) as database:
        finished = database[STATE].count_documents({"_id": corpus, "content": snapshot.manifest["content"]})
        expected = snapshot.manifest["counts"]["read"] - snapshot.manifest["counts"]["rejected"]
        return bool(finished) and database[DOCUMENTS].count_documents({"kohinga.corpus": corpus}) == expected


def plan_copies(snapshot: Snapshot) -> list[PartCopy]:
    corpus = read_identity(snapshot.store)["id"]
    tokens = {name.rpartition("/")[2]: name for name in snapshot.names("tokens")}
    return [
        PartCopy(snapshot.store, corpus, name, tokens.get(name.rpartition("/")[2]))
        for name in snapshot.names("documents")
    ]


def copy_part(copy: PartCopy, address: str) -> int:
    """Write the documents that the server lacks or holds in another version, and return how many."""
    documents = read_parquet(copy.store, copy.documents)
    tokens = read_parquet(copy.store, copy.tokens, _TOKEN_COLUMNS, _LABELS) if copy.tokens else TOKENS.empty_table()
    counts = pc.value_counts(tokens["document_id"]).to_pylist()
    sizes = {entry["values"]: entry["counts"] for entry in counts}
    offsets = offsets_of([sizes.get(id_, 0) for id_ in documents["id"].to_pylist()])
    tokens = tokens.drop_columns("document_id")
    written = first = 0
    with mongo_address.database(address) as database:
        database[STATE].delete_one({"_id": copy.corpus})
        while first < len(documents):
            last = max(
                first + 1,
                min(first + _ROWS_A_WRITE, int(np.searchsorted(offsets, offsets[first] + _TOKENS_A_WRITE)) - 1),
            )
            own = tokens[offsets[first] : offsets[last]]
            written += _write(
                database, copy.corpus, documents[first:last], own, offsets[first : last + 1] - offsets[first]
            )
            first = last
    return written


def _write(database: Any, corpus: str, documents: pa.Table, tokens: pa.Table, offsets: np.ndarray) -> int:
    ids = documents["id"].to_pylist()
    held = {found["_id"]: found for found in database[DOCUMENTS].find({"_id": {"$in": ids}}, ["kohinga", "parts"])}
    new: list[tuple[str, Any]] = []
    changed: list[ReplaceOne] = []
    for number, (row, elements) in enumerate(zip(documents.to_pylist(), encode_runs(tokens, offsets), strict=True)):
        stamp = {"corpus": corpus, "version": digest(row, xxhash.xxh3_128_digest(elements))}
        old = held.get(row["id"], {})
        if old.get("kohinga") == stamp:
            continue
        if "parts" in old:
            database[PARTS].delete_many({"document_id": row["id"], **_OURS})
        fields, kept = fields_of(row, stamp), row["status"] == "kept"
        if (document := encode(fields, elements if kept else None)) is None:
            document, parts = encode_in_parts(fields, tokens[offsets[number] : offsets[number + 1]] if kept else None)
            database[PARTS].bulk_write([ReplaceOne({"_id": part["_id"], **_OURS}, part, upsert=True) for part in parts])
        if old:  # Someone else's document with this id makes the upsert fail, and is left as it is.
            changed.append(ReplaceOne({"_id": row["id"], **_OURS}, document, upsert=True))
        else:
            new.append((row["id"], document))
    _insert(database[DOCUMENTS], new, changed)
    return len(new) + len(changed)


def _insert(collection: Any, new: list[tuple[str, Any]], changed: list[ReplaceOne]) -> None:
    """Inserts are several times faster than upserts. A runner that tries a task twice at once makes them clash."""
    try:
        if new:
            collection.insert_many([document for _, document in new], ordered=False)
    except BulkWriteError:
        changed = changed + [ReplaceOne({"_id": id_, **_OURS}, document, upsert=True) for id_, document in new]
    if changed:
        collection.bulk_write(changed, ordered=False)


def finish(snapshot: Snapshot, address: str) -> None:
    with mongo_address.database(address) as database:
        for name, keys in _INDEXES.items():
            database[name].create_indexes([IndexModel(key) for key in keys])  # type: ignore[attr-defined]
        delete_missing(snapshot, address)
        state = {"content": snapshot.manifest["content"]}
        database[STATE].replace_one({"_id": read_identity(snapshot.store)["id"]}, state, upsert=True)


def delete_missing(snapshot: Snapshot, address: str) -> None:
    """Delete this corpus's documents that the snapshot no longer has."""
    mine = {"kohinga.corpus": read_identity(snapshot.store)["id"]}
    ids = snapshot.table("documents", ["id"])["id"]
    with mongo_address.database(address) as database:
        for name, field in ((PARTS, "document_id"), (DOCUMENTS, "_id")):
            held = pa.array([found[field] for found in database[name].find(mine, [field])], pa.string())
            stale = held.filter(pc.invert(pc.is_in(held, ids))).to_pylist()
            for first in range(0, len(stale), _ROWS_A_WRITE):
                database[name].delete_many({field: {"$in": stale[first : first + _ROWS_A_WRITE]}, **mine})
