"""What a reader is given: one file, archive member or byte range, ready to be read once."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import IO, Any

from schemas.records import Record, Reject
from schemas.source import Source
from transforms.ingest.limits import MB
from transforms.ingest.streams import UTF16_MARKS, byte_blocks, plain, text_of, within_limit

HEAD_BYTES = 1 << 16

Results = Iterator[Record | Reject]


@dataclass(slots=True)
class Neighbours:
    """What the files of one split, or the members of one archive, leave for each other."""

    source: Source
    catalogue: dict[str, dict[str, str]] = field(default_factory=dict)  # Rows of Zotero exports, by `zotero.keys`.
    waiting: dict[str, Any] = field(default_factory=dict)  # By format. Each has a `finish()` that yields the rest.


class Entry:
    __slots__ = ("body", "budget", "depth", "first_line", "head", "name", "neighbours", "path", "reopen")

    def __init__(self, path: str, chunks: Iterable[bytes], neighbours: Neighbours, name: str | None = None) -> None:
        self.path = path
        self.name = (name or path).rpartition("/")[2]  # Without the `.gz` of a file that has been unpacked.
        self.neighbours = neighbours
        self.first_line = 1
        self.depth = 0  # How many archives lie around it.
        self.budget: Any = None  # The `archives.Budget` of the outermost one.
        self.reopen: Callable[[], IO[bytes]] | None = None
        chunks, start = iter(chunks), b""
        for chunk in chunks:
            start += chunk
            if len(start) >= HEAD_BYTES:
                break
        self.head = start[:HEAD_BYTES]  # Always the start of the file, even where `body` is a later range.
        self.body: Iterable[bytes] = chain([start], chunks) if len(start) >= HEAD_BYTES else (start,)

    @property
    def source(self) -> Source:
        return self.neighbours.source

    @property
    def stem(self) -> str:
        return self.name.rpartition(".")[0] or self.name

    @property
    def suffix(self) -> str:
        return self.name[len(self.stem) :].lower()

    def opening(self, size: int = HEAD_BYTES) -> bytes:
        """The start of the file, with no byte order mark, and UTF-16 as UTF-8. It may end anywhere."""
        start = self.head[:size]
        return plain(start.decode("utf-16", "ignore").encode() if start.startswith(UTF16_MARKS) else start)

    def byte_blocks(self) -> Iterator[bytes]:
        if len(self.head) < HEAD_BYTES and not self.head.startswith(UTF16_MARKS):
            return iter([plain(self.head)])
        return byte_blocks(self.body, utf16=self.head.startswith(UTF16_MARKS))

    def text(self) -> str:
        """All of it, if that is within the limit for a record."""
        return text_of(b"".join(within_limit(self.byte_blocks())))

    @contextmanager
    def file(self) -> Iterator[IO[bytes]]:
        """For formats that need to seek."""
        if len(self.head) < HEAD_BYTES:
            yield io.BytesIO(self.head)
        elif self.reopen:
            with self.reopen() as file:
                yield file
        else:
            with tempfile.SpooledTemporaryFile(16 * MB) as copy:
                for chunk in self.body:
                    copy.write(chunk)
                copy.seek(0)
                yield copy
