"""Taking a user's own language and models to workers that share no disk with the launcher."""

import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from transforms.storage.stores import Store

_fetched: dict[str, tempfile.TemporaryDirectory[str]] = {}


def send(store: Store, name: str, contents: Mapping[str, Path]) -> None:
    """`contents` gives each file or folder its place in the parcel."""
    if store.exists(name):
        return
    with store.create(name) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as parcel:
        for place, path in contents.items():
            for member in sorted(path.rglob("*")) if path.is_dir() else [path]:
                parcel.write(member, Path(place, member.relative_to(path)))


def fetch(store: Store, name: str) -> Path:
    """Once for each process. A parcel is named for its content."""
    if name not in _fetched:
        folder = tempfile.TemporaryDirectory(prefix="kohinga-")
        with store.open(name) as file, zipfile.ZipFile(file) as parcel:
            parcel.extractall(folder.name)
        _fetched.setdefault(name, folder)
    return Path(_fetched[name].name)
