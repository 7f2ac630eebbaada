"""Lists and opens files. Local ones need no Beam; other schemes go through its file systems."""

import glob
import os
import re
import stat
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO

from schemas.errors import UsageError
from schemas.paths import AnyPath
from transforms.ingest.limits import MB, reason_for
from transforms.ingest.streams import text_of
from transforms.storage.file_systems import file_system, plain_failures

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]+)://")
_WILDCARD = re.compile(r"[*?[]")
_SYSTEM = re.compile(r"(?:^|/)(?:\.[^/.]|~\$|__MACOSX(?:/|$)|Thumbs\.db$|desktop\.ini$)")
SYSTEM_FILE = "hidden or system file"


@dataclass(frozen=True, slots=True)
class File:
    location: str  # Where to open it.
    path: str  # Within the source.
    size: int
    problem: str | None = None  # Why it will not be read.
    catalogue: tuple[tuple[str, str], ...] = ()  # Its row in a Zotero export.


def is_system_file(path: str) -> bool:
    return _SYSTEM.search(path) is not None


def clean_path(path: str) -> str:
    """The same name whichever system wrote it: macOS takes macrons apart, and old disks hold Windows-1252."""
    return path if path.isascii() else unicodedata.normalize("NFC", text_of(path.encode(errors="surrogateescape")))


def open_file(location: str) -> IO[bytes]:
    if not _SCHEME.match(location):
        return open(location, "rb")
    return file_system(location).open(location, compression_type="uncompressed")


def read_chunks(location: str, start: int = 0, end: int | None = None) -> Iterator[bytes]:
    return (_remote_chunks if _SCHEME.match(location) else _local_chunks)(location, start, end)


def _local_chunks(location: str, start: int, end: int | None) -> Iterator[bytes]:
    """A file object costs more to make than a small file does to read."""
    descriptor = os.open(location, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        if start:
            os.lseek(descriptor, start, os.SEEK_SET)
        yield from _chunks(partial(os.read, descriptor), start, end)
    finally:
        os.close(descriptor)


def _remote_chunks(location: str, start: int, end: int | None) -> Iterator[bytes]:
    """A store that fails is an error, and not a damaged file to be remembered as a reject."""
    with plain_failures(location), open_file(location) as file:
        if start:
            file.seek(start)
        yield from _chunks(file.read, start, end)


def _chunks(read: Callable[[int], bytes], start: int, end: int | None) -> Iterator[bytes]:
    size = 1 << 16  # Most files are small, and asking for more costs more than reading them.
    while chunk := read(size if end is None else min(size, end - start)):
        yield chunk
        start, size = start + len(chunk), MB // 4 if len(chunk) == size else size


def list_files(path: str, exclude: AnyPath | None = None) -> list[File]:
    """Every file that a path, folder or glob names, in order of path."""
    if _SCHEME.match(path) and not path.startswith("file://"):
        files = _list_remote(path, f"{os.fspath(exclude).rstrip('/')}/" if exclude else None)
    else:
        files = _list_local(path.removeprefix("file://"), os.path.realpath(exclude) if exclude else None)
    if not files:
        raise UsageError(f"no file in {path}")
    return sorted({file.location: file for file in files}.values(), key=lambda file: (file.path, file.location))


def list_beside(file: File, suffixes: tuple[str, ...]) -> list[File]:
    """Some kinds of file in the same folder, with paths that start from the same place as its own."""
    folder, within = os.path.dirname(file.location), file.path[: file.path.rfind("/") + 1]
    if _SCHEME.match(folder):
        found = [other for other in _list_remote(f"{folder}/*", None) if other.path.lower().endswith(suffixes)]
    else:
        found = [
            File(item.path, clean_path(item.name), item.stat().st_size)
            for item in os.scandir(folder)
            if item.name.lower().endswith(suffixes) and item.is_file()
        ]
    return [File(other.location, within + other.path, other.size) for other in found if not is_system_file(other.path)]


def _root_of(pattern: str) -> str:
    """The folder above the first wildcard, with its closing slash."""
    fixed = _WILDCARD.split(pattern, maxsplit=1)[0]
    return fixed[: fixed.rfind("/") + 1]


def _list_local(path: str, exclude: str | None) -> list[File]:
    path = os.path.abspath(path).replace(os.sep, "/")
    if os.path.isdir(path):
        return list(_walk(path, "", exclude, ()))
    if os.path.exists(path):
        return list(_walk(path, os.path.basename(path), None, ()))
    if not _WILDCARD.search(path):
        raise UsageError(f"no such file or folder: {path}")
    # A folder such as `Drafts [2020]` is a name, not a pattern.
    root = os.path.dirname(path)
    while not os.path.isdir(root):
        root = os.path.dirname(root)
    files: list[File] = []
    for match in glob.glob(os.path.relpath(path, root), root_dir=root, recursive=True):
        location = os.path.normpath(os.path.join(root, match))
        if not (exclude and f"{os.path.realpath(location)}{os.sep}".startswith(exclude + os.sep)):
            files += _walk(location, os.path.relpath(location, root).replace(os.sep, "/"), exclude, ())
    if not files:
        raise UsageError(f"no file matches {path}")
    return files


def _walk(location: str, path: str, exclude: str | None, above: tuple[str, ...]) -> Iterator[File]:
    def unread(problem: str) -> File:
        return File(location, clean_path(path) or ".", 0, problem)

    try:
        status = os.stat(location)
        if stat.S_ISREG(status.st_mode):
            yield File(location, clean_path(path), status.st_size)
        elif not stat.S_ISDIR(status.st_mode):
            yield unread("not a regular file")
        elif (real := os.path.realpath(location)) in above:
            yield unread("not a regular file: a link to a folder that holds it")
        elif real != exclude:
            for name in os.listdir(location):
                inner, inner_path = os.path.join(location, name), f"{path}/{name}" if path else name
                if not is_system_file(name):
                    yield from _walk(inner, inner_path, exclude, (*above, real))
                elif os.path.realpath(inner) != exclude:
                    yield File(inner, clean_path(inner_path), 0, SYSTEM_FILE)
    except OSError as error:
        yield unread(reason_for(error))


def _list_remote(path: str, exclude: str | None) -> list[File]:
    system, folder = file_system(path), path.rstrip("/") + "/"
    searches = [(_root_of(path), path)] if _WILDCARD.search(path) else [(folder, folder + "**"), (_root_of(path), path)]
    for root, pattern in searches:
        with plain_failures(path):
            found = system.match([pattern])[0].metadata_list
        files = [
            File(item.path, clean_path(name), item.size_in_bytes, SYSTEM_FILE if is_system_file(name) else None)
            for item in found
            if not item.path.endswith("/") and not (exclude and item.path.startswith(exclude))
            for name in [item.path.removeprefix(root)]
        ]
        if files:
            return files
    return []
