"""Deleting old snapshots, and staged work that no kept snapshot uses."""

from transforms.staging.parts import STAGED, StagedSplit
from transforms.storage.snapshots import CURRENT, MANIFEST, SNAPSHOTS, all_snapshots
from transforms.storage.stores import Store


def collect_garbage(store: Store, keep: int) -> None:
    current = store.pointer(CURRENT) or ""
    # One later than the current snapshot was never published.
    kept = [snapshot for snapshot in all_snapshots(store) if snapshot.folder <= current][-keep:]
    used: set[str] = set()
    for snapshot in kept:
        used.update(f"{snapshot.folder}/{name}" for name in (MANIFEST, *snapshot.manifest["files"]))
        used.update(snapshot.manifest["files"].values())
    for key in {entry["digest"] for snapshot in kept for entry in snapshot.manifest["inputs"]}:
        if split := StagedSplit.find(store, key, 0):
            used.update((split.index_file, split.rejects_file))
            used.update(name for part in split.parts for name in (part.records_file, part.cleaned_file))
    unused = [name for folder in (SNAPSHOTS, STAGED) for name in store.names(folder) if name not in used]
    # The files that declare a folder whole go first, so a crash here leaves nothing that looks whole and is not.
    store.delete([name for name in unused if name.endswith(".json")])
    store.delete([name for name in unused if not name.endswith(".json")])
