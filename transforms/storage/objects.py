"""A corpus in an object store, which has no links, renames or file locks."""

import io
import random
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from schemas.errors import KohingaError
from transforms.storage.file_systems import file_system, plain_failures

LOCKS = "locks"
LEASE_SECONDS = 30.0
_RENEWALS_A_LEASE = 6
_LAST_RUN = f"{LOCKS}/last-run"
_READ_BYTES = 1 << 16
_COPIES_AT_ONCE = 8


@dataclass(unsafe_hash=True)
class ObjectStore:
    root: str
    # Set while this holds the lock, and so in every copy that goes to a worker meanwhile.
    _run: str | None = field(default=None, init=False, repr=False, compare=False)
    _last_check: float = field(default=0, init=False, repr=False, compare=False)

    def exists(self, name: str) -> bool:
        with self._using(name) as (system, path):
            return system.exists(path)

    def open(self, name: str) -> BinaryIO:
        if abs(time.time() - self._last_check) > 1:
            self._check_turn()
        return self._open(name)

    @contextmanager
    def create(self, name: str) -> Iterator[BinaryIO]:
        # Beam's writers publish whatever they hold when closed, even after an error.
        with io.BytesIO() as draft:
            yield draft
            self._check_turn()
            self._write(name, draft.getvalue())

    def names(self, folder: str = "") -> list[str]:
        return sorted(name for name, _ in self._list(folder))

    def is_empty(self) -> bool:
        return all(name.startswith(f"{LOCKS}/") for name, _ in self._list(""))

    def copy(self, pairs: list[tuple[str, str]]) -> None:
        self._check_turn()
        with ThreadPoolExecutor(_COPIES_AT_ONCE) as threads:
            list(threads.map(self._copy, pairs))

    def delete(self, names: list[str]) -> None:
        if names:
            self._check_turn()
            self._delete(names)

    def pointer(self, name: str) -> str | None:
        if not self.exists(name):
            return None
        with self._open(name) as file:
            return file.read().decode().strip()

    def point(self, name: str, folder: str) -> None:
        with self.create(name) as file:
            file.write(f"{folder}\n".encode())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A lease keeps live launchers apart. A job that outlives its launcher stops once a later run begins."""
        run = self._take_lease()
        finished = threading.Event()
        renewer = threading.Thread(target=self._renew, args=(run, finished), daemon=True)
        renewer.start()
        try:
            self._write(_LAST_RUN, run.encode())
            self._run = run
            yield
        finally:
            self._run = None
            finished.set()
            renewer.join(LEASE_SECONDS)
            with suppress(KohingaError):  # It will lapse.
                self._delete([_lease(run)])

    def _take_lease(self) -> str:
        """Write a lease, then look for others: of two runs, at least one sees the other. Times are the server's."""
        first_seen: dict[str, float] = {}
        while True:
            mine = _lease(run := uuid.uuid4().hex)
            self._write(mine, run.encode())
            renewed = {name: moment for name, moment in self._list(LOCKS) if name != _LAST_RUN}
            now = renewed.pop(mine)
            live = {name: moment for name, moment in renewed.items() if now - moment < LEASE_SECONDS}
            self._delete([mine] if live else list(renewed))
            if not live:
                return run
            if any(first_seen.setdefault(name, moment) != moment for name, moment in live.items()):
                raise KohingaError(f"another run is working on {self.root}; try again when it ends")
            time.sleep(random.uniform(0.1, 0.5) * LEASE_SECONDS / _RENEWALS_A_LEASE)

    def _renew(self, run: str, finished: threading.Event) -> None:
        while not finished.wait(LEASE_SECONDS / _RENEWALS_A_LEASE):
            with suppress(KohingaError):  # If the lease lapses and another run begins, this one is stopped.
                self._write(_lease(run), run.encode())

    def _check_turn(self) -> None:
        if self._run and self.pointer(_LAST_RUN) != self._run:
            raise KohingaError(f"a later run has taken over {self.root}, so this one has stopped")
        self._last_check = time.time()

    def _open(self, name: str) -> BinaryIO:
        with self._using(name) as (system, path):
            file = system.open(path, compression_type="uncompressed")
            # Beam reads 16 MB ahead, which would fetch a whole part for one column.
            return io.BufferedReader(file.detach(), _READ_BYTES) if isinstance(file, io.BufferedReader) else file

    def _write(self, name: str, data: bytes) -> None:
        with self._using(name) as (system, path), system.create(path, compression_type="uncompressed") as file:
            file.write(data)

    def _list(self, folder: str) -> Iterator[tuple[str, float]]:
        """Each name and when it was written. Not by `match`, for which a `[` in the root is a pattern."""
        with self._using(folder and f"{folder}/") as (system, prefix):
            for item in system._list(prefix):
                if not item.path.endswith("/"):  # What a web console makes for a new folder.
                    yield item.path.removeprefix(f"{self.root}/"), item.last_updated_in_seconds

    def _copy(self, pair: tuple[str, str]) -> None:
        with self._using(pair[0]) as (system, source):
            for *_, error in system.copy([source], [f"{self.root}/{pair[1]}"]) or ():  # S3 returns its errors.
                if error:
                    raise error

    def _delete(self, names: list[str]) -> None:
        with self._using("") as (system, prefix):
            system.delete([prefix + name for name in names])

    @contextmanager
    def _using(self, name: str) -> Iterator[tuple[Any, str]]:
        path = f"{self.root}/{name}"
        with plain_failures(path):
            yield file_system(f"{self.root}/"), path


def _lease(run: str) -> str:
    return f"{LOCKS}/{run}"
