"""A corpus on the local disk."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from schemas.errors import KohingaError

LOCK = "lock"


@dataclass(frozen=True)
class LocalStore:
    root: str

    def exists(self, name: str) -> bool:
        return Path(self.root, name).is_file()

    def open(self, name: str) -> BinaryIO:
        return Path(self.root, name).open("rb")

    @contextmanager
    def create(self, name: str) -> Iterator[BinaryIO]:
        with self._replacing(name) as draft, draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())

    def names(self, folder: str = "") -> list[str]:
        walk = os.walk(Path(self.root, folder))
        return sorted(
            Path(parent, name).relative_to(self.root).as_posix() for parent, _, names in walk for name in names
        )

    def is_empty(self) -> bool:
        root = Path(self.root)
        return not root.exists() or (
            root.is_dir() and all(path.name == LOCK or _is_draft(path.name) for path in root.iterdir())
        )

    def copy(self, pairs: list[tuple[str, str]]) -> None:
        for source, target in pairs:
            with self._replacing(target) as draft:
                try:
                    draft.hardlink_to(Path(self.root, source))
                except OSError:  # Some file systems have no hard links.
                    shutil.copyfile(Path(self.root, source), draft)

    def delete(self, names: list[str]) -> None:
        for name in names:
            path = Path(self.root, name)
            path.unlink(missing_ok=True)
            while (path := path.parent) != Path(self.root) and path.is_dir() and not any(path.iterdir()):
                path.rmdir()

    def pointer(self, name: str) -> str | None:
        link = Path(self.root, name)
        if link.is_dir() and not link.is_symlink():  # The corpus was copied by a tool that follows links.
            return name
        return os.readlink(link) if link.is_symlink() else None

    def point(self, name: str, folder: str) -> None:
        if self.pointer(name) == name:
            shutil.rmtree(Path(self.root, name))
        with self._replacing(name) as draft:
            draft.symlink_to(folder, target_is_directory=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        Path(self.root).mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(Path(self.root, LOCK)).acquire(timeout=0)
        except Timeout:
            raise KohingaError(f"another run is working on {self.root}; try again when it ends") from None
        with lock:
            yield

    @contextmanager
    def _replacing(self, name: str) -> Iterator[Path]:
        path = Path(self.root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{uuid.uuid4().hex}.draft")
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _is_draft(name: str) -> bool:
    return name.endswith(".draft")
