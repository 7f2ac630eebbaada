"""A corpus's folder, on the local disk or in an object store. Names within it use `/`."""

import json
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from schemas.paths import AnyPath
from transforms.storage.local import LocalStore


class Store(Protocol):
    @property
    def root(self) -> str: ...

    def exists(self, name: str) -> bool: ...

    def open(self, name: str) -> BinaryIO: ...

    def create(self, name: str) -> AbstractContextManager[BinaryIO]:
        """The file appears whole or not at all."""

    def names(self, folder: str = "") -> list[str]:
        """Every file below a folder, sorted."""

    def is_empty(self) -> bool: ...

    def copy(self, pairs: list[tuple[str, str]]) -> None: ...

    def delete(self, names: list[str]) -> None: ...

    def pointer(self, name: str) -> str | None: ...

    def point(self, name: str, folder: str) -> None:
        """Make `name` stand for a folder, in one step."""

    def locked(self) -> AbstractContextManager[None]:
        """Keep other runs out. The lock of a dead run clears itself."""


def open_store(root: AnyPath) -> Store:
    root = str(root).removeprefix("file://")
    if "://" in root:
        from transforms.storage.objects import ObjectStore

        return ObjectStore(root.rstrip("/"))
    return LocalStore(str(Path(root).expanduser().resolve()))


def read_json(store: Store, name: str) -> Any:
    with store.open(name) as file:
        return json.loads(file.read())


def write_json(store: Store, name: str, value: object) -> None:
    with store.create(name) as file:
        file.write(json.dumps(value, ensure_ascii=False, indent=1).encode() + b"\n")
