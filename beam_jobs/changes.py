"""What a refresh changed."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from schemas.tables import DOCUMENTS
from transforms.storage.parquet import read_parquet
from transforms.storage.snapshots import Snapshot

_COLUMNS = ["id", "checksum", "status"]


def changes_between(old: Snapshot, new: Snapshot) -> dict[str, Any]:
    before, after = _unshared_rows(old, new), _unshared_rows(new, old)
    places = pc.index_in(after["id"], before["id"])
    now, was = after.filter(places.is_valid()), before.take(places.drop_null())

    def differing(column: str) -> int:
        return pc.sum(pc.not_equal(now[column], was[column]), min_count=0).as_py()

    def differing_keys(section: str) -> list[str]:
        earlier, later = old.manifest[section], new.manifest[section]
        return sorted(name for name in {*earlier, *later} if earlier.get(name) != later.get(name))

    return {
        "added": len(after) - len(now),
        "removed": len(before) - len(now),
        "edited": differing("checksum"),
        "status_changed": differing("status"),
        "settings": differing_keys("recipe"),
        "models": differing_keys("models"),
    }


def _unshared_rows(snapshot: Snapshot, other: Snapshot) -> pa.Table:
    shared = set(other.manifest["files"].values())
    names = [
        name
        for name, staged in snapshot.manifest["files"].items()
        if name.startswith("documents/") and staged not in shared
    ]
    tables = [read_parquet(snapshot.store, f"{snapshot.folder}/{name}", _COLUMNS) for name in names]
    return pa.concat_tables([DOCUMENTS.empty_table().select(_COLUMNS), *tables])
