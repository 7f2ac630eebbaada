"""Unpacks compressed files and archives as streams, within the limits on nesting and expansion."""

import io
import stat
from collections import deque
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any

from schemas.errors import KohingaError
from schemas.records import Reject
from transforms.ingest.entry import Entry, Neighbours
from transforms.ingest.files import SYSTEM_FILE, clean_path, is_system_file
from transforms.ingest.limits import (
    ARCHIVE_DEPTH,
    EXPANSION_ALLOWANCE,
    EXPANSION_RATIO,
    MB,
    ExpandsTooFar,
    Unreadable,
    reason_for,
)
from transforms.ingest.streams import ChunkFile, chunks_of

if TYPE_CHECKING:
    from zipfile import ZipFile

_STEP = 1 << 16
_READ_AHEAD = 3 * _STEP  # What a decompressor may have taken in and not yet used.
_KEEP = "surrogateescape"
_PACKED_SUFFIXES = {".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd", ".tgz", ".tbz2", ".txz"}


class Budget:
    """Holds all that comes out of one file, at every depth, to a multiple of what has been read of it."""

    def __init__(self) -> None:
        self.packed = 0
        self.unpacked = 0

    def reading(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            for start in range(0, len(chunk), _STEP):
                self.packed += min(_STEP, len(chunk) - start)
                yield chunk[start : start + _STEP]

    def unpacking(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """What comes out suspiciously fast is held back, so that a bomb is refused before its records are."""
        held: deque[bytes] = deque()
        try:
            for chunk in chunks:
                held.append(chunk)
                self.unpacked += len(chunk)
                if self.unpacked > EXPANSION_ALLOWANCE + EXPANSION_RATIO * self.packed:
                    held.clear()
                    raise ExpandsTooFar
                while held and self.unpacked <= EXPANSION_RATIO * (self.packed - _READ_AHEAD):
                    yield held.popleft()
        except Exception:
            yield from held  # What came before the damage is sound.
            raise
        yield from held


def open_layer(entry: Entry) -> Iterable[bytes]:
    """The bytes of a container that is about to be unpacked."""
    if entry.depth >= ARCHIVE_DEPTH:
        raise Unreadable(f"past the nesting limit: archives more than {ARCHIVE_DEPTH} deep")
    if entry.budget:
        return entry.body
    entry.budget = Budget()
    return entry.budget.reading(entry.body)


def inner_entry(outer: Entry, path: str, chunks: Iterable[bytes], neighbours: Neighbours, name: str = "") -> Entry:
    entry = Entry(path, chunks, neighbours, name)
    entry.depth, entry.budget = outer.depth + 1, outer.budget
    return entry


def decompressed(entry: Entry) -> Entry:
    """The entry itself, or what it holds if it is compressed."""
    while opener := _opener(entry.head):
        file = opener(io.BufferedReader(ChunkFile(open_layer(entry))))
        name = entry.stem if entry.suffix in _PACKED_SUFFIXES else entry.name
        entry = inner_entry(entry, entry.path, entry.budget.unpacking(chunks_of(file, _STEP)), entry.neighbours, name)
    return entry


def _opener(head: bytes) -> Any:
    if head.startswith(b"\x1f\x8b"):
        import gzip

        return gzip.open
    if head.startswith(b"BZh") and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        import bz2

        return bz2.open
    if head.startswith(b"\xfd7zXZ\0"):
        import lzma

        return lzma.open
    if head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        import pyarrow

        return lambda file: pyarrow.CompressedInputStream(file, "zstd")
    return None


def open_zip(file: IO[bytes]) -> "ZipFile":
    """For documents that are zip files. Python unpacks no more of a member than the size that it declares."""
    import zipfile

    size = file.seek(0, io.SEEK_END)
    archive = zipfile.ZipFile(file)
    if sum(member.file_size for member in archive.infolist()) > EXPANSION_ALLOWANCE + EXPANSION_RATIO * size:
        raise ExpandsTooFar
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in archive.infolist()):
        raise Unreadable("damaged file: it is not packed as Office packs its documents")
    return archive


def zip_members(entry: Entry, neighbours: Neighbours) -> Iterator[Entry | Reject]:
    import zipfile

    open_layer(entry)
    with entry.file() as file, zipfile.ZipFile(file) as archive:
        # Python reads a name as code page 437 unless it is flagged as UTF-8, which macOS and Linux often forget.
        members = [
            (item.filename if item.flag_bits & 0x800 else item.filename.encode("cp437").decode(errors=_KEEP), item)
            for item in archive.infolist()
            if not item.is_dir()
        ]
        if sum(item.compress_size for _, item in members) > file.seek(0, io.SEEK_END):
            raise ExpandsTooFar  # Members that share their bytes.
        for name, item in sorted(members, key=lambda member: member[0]):
            path = _member_path(entry, name)
            if item.flag_bits & 1:
                yield Reject(path, "", "locked with a password: unpack it first")
            elif stat.S_ISLNK(item.external_attr >> 16):
                yield Reject(path, "", "not a regular file")
            elif item.file_size > EXPANSION_ALLOWANCE + EXPANSION_RATIO * item.compress_size:
                yield Reject(path, "", str(ExpandsTooFar()))
            else:
                entry.budget.packed += 0 if entry.depth else item.compress_size
                yield _member(entry, path, entry.budget.unpacking(_zip_chunks(archive, item)), neighbours)


def _zip_chunks(archive: "ZipFile", item: Any) -> Iterator[bytes]:
    import bz2

    try:
        # `zipfile` unpacks bzip2 with no bound on memory, so such a member is taken as it is stored.
        if is_bzip2 := item.compress_type == 12:
            item.compress_type, item.file_size = 0, item.compress_size
            del item.CRC
        with archive.open(item) as stored, bz2.open(stored) if is_bzip2 else stored as member:
            yield from chunks_of(member, _STEP)
    except NotImplementedError:
        raise Unreadable("unknown format: a kind of zip compression that Python lacks; unpack it first") from None


def tar_members(entry: Entry, neighbours: Neighbours) -> Iterator[Entry | Reject]:
    import tarfile

    with tarfile.open(fileobj=io.BufferedReader(ChunkFile(open_layer(entry))), mode="r|", bufsize=_STEP) as archive:
        while item := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]
            path = _member_path(entry, item.name)
            if item.isfile() and not item.issparse():
                yield _member(entry, path, chunks_of(archive.extractfile(item), MB // 4), neighbours)
            elif not item.isdir():
                yield Reject(path, "", "not a regular file")
        # `tarfile` takes a damaged or missing header for the end, where a whole archive has only zeros left.
        if {any(chunk) for chunk in chunks_of(archive.fileobj, _STEP)} != {False}:
            raise Unreadable("damaged file: the archive breaks off; get a fresh copy")


def _member_path(archive: Entry, name: str) -> str:
    return archive.path + "/" + clean_path(name.replace("\\", "/").removeprefix("./").lstrip("/"))


def _member(archive: Entry, path: str, chunks: Iterable[bytes], neighbours: Neighbours) -> Entry | Reject:
    if is_system_file(path[len(archive.path) :]):
        return Reject(path, "", SYSTEM_FILE)
    try:
        return inner_entry(archive, path, chunks, neighbours)
    except (ExpandsTooFar, KohingaError):
        raise
    except Exception as error:
        return Reject(path, "", reason_for(error))
