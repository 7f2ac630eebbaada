"""The layout of a corpus folder, and finding its current snapshot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa

from schemas.errors import KohingaError, UsageError
from schemas.paths import AnyPath
from transforms.cores import in_parallel
from transforms.storage.parquet import read_parquet
from transforms.storage.stores import Store, open_store, read_json, write_json

CORPUS_FORMAT = 1
IDENTITY = "kohinga.json"
CURRENT = "current"
SNAPSHOTS = "snapshots"
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Snapshot:
    store: Store
    folder: str
    manifest: dict[str, Any]

    @classmethod
    def read(cls, store: Store, folder: str) -> "Snapshot":
        manifest = read_json(store, f"{folder}/{MANIFEST}")
        _check_format(store, manifest)
        return cls(store, folder, manifest)

    def names(self, table: str) -> list[str]:
        return [f"{self.folder}/{name}" for name in self.manifest["files"] if name.startswith(f"{table}/")]

    def files(self, table: str) -> list[str]:
        """Full paths, which stay good while the snapshot is kept, whatever becomes current."""
        return [f"{self.store.root}/{name}" for name in self.names(table)]

    def table(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        return pa.concat_tables(in_parallel(partial(read_parquet, self.store, columns=columns), self.names(table)))

    def token_names(self) -> list[str]:
        """Of the files that `TokensFile` reads: not the one that stands in for an empty table."""
        return self.names("tokens") if self.manifest["counts"]["kept"] else []


def current_snapshot(store: Store) -> Snapshot | None:
    folder = store.pointer(CURRENT)
    return Snapshot.read(store, folder) if folder else None


def all_snapshots(store: Store) -> list[Snapshot]:
    """The whole ones, oldest first."""
    manifests = [name for name in store.names(SNAPSHOTS) if name.endswith(f"/{MANIFEST}")]
    return [Snapshot.read(store, name.rpartition("/")[0]) for name in manifests]


def corpus_store(corpus: AnyPath) -> Store:
    store = open_store(corpus)
    if not store.exists(IDENTITY):
        raise UsageError(f"{corpus} is not a Kohinga corpus; make one with `kohinga build`")
    return store


def open_snapshot(corpus: AnyPath) -> Snapshot:
    if (snapshot := current_snapshot(corpus_store(corpus))) is None:
        raise KohingaError(f"the first build of {corpus} did not finish; run `kohinga build` again")
    return snapshot


def read_identity(store: Store) -> dict[str, Any]:
    """What outlasts snapshots: the corpus's `id`, its `withdrawn` records, and the `servers` that it was written to."""
    identity = read_json(store, IDENTITY)
    _check_format(store, identity)
    return identity


def update_identity(store: Store, **changes: object) -> None:
    write_json(store, IDENTITY, read_identity(store) | changes)


def check_destination(store: Store) -> None:
    if store.exists(IDENTITY):
        read_identity(store)
    elif not store.is_empty():
        raise UsageError(f"{store.root} exists and is not a Kohinga corpus; choose another --out")


def _check_format(store: Store, saved: object) -> None:
    if not isinstance(saved, dict) or not isinstance(saved.get("format"), int):
        raise UsageError(f"{store.root} is not a Kohinga corpus")
    if saved["format"] > CORPUS_FORMAT:
        raise KohingaError(f"{store.root} was built by a newer Kohinga; upgrade to open it")
