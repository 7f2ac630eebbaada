"""Chunks of bytes as blocks of text, as lines, or as a file, in bounded memory."""

import codecs
import io
from collections.abc import Iterable, Iterator
from typing import Any

from transforms.ingest.limits import MB, RECORD_BYTES, TooLarge
from transforms.text.decoding import decode

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class ChunkFile(io.RawIOBase):
    """Chunks as a file, for the libraries that want one."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = iter(chunks)
        self._waiting = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._waiting:
            self._waiting = memoryview(next(self._chunks, b""))
        count = min(len(buffer), len(self._waiting))
        buffer[:count] = self._waiting[:count]
        self._waiting = self._waiting[count:]
        return count


def chunks_of(file: Any, size: int = MB) -> Iterator[bytes]:
    while chunk := file.read(size):
        yield chunk


def text_of(data: bytes) -> str:
    """Bytes that are not UTF-8 are decoded a line at a time, so that a damaged line spoils no other."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return "".join(map(_line_of, data.splitlines(keepends=True)))


def _line_of(line: bytes) -> str:
    text = line.decode(errors="replace")
    try:
        return decode(line) if "\ufffd" in text and not line.startswith(UTF16_MARKS) else text
    except ValueError:
        return text


def byte_blocks(chunks: Iterable[bytes], *, utf16: bool) -> Iterator[bytes]:
    """Blocks with `\\n` for every line end, cut after a line or, in a very long one, between characters."""
    if utf16:
        chunks = (text.encode() for text in codecs.iterdecode(chunks, "utf-16", "replace"))
    carried = b""
    for chunk in chunks:
        data = carried + chunk
        cut = data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
        if not cut and len(data) > MB:
            cut = next((at for at in range(len(data) - 1, len(data) - 5, -1) if data[at] >> 6 != 2), len(data))
        if cut:
            yield plain(data[:cut])
        carried = data[cut:]
    if carried:
        yield plain(carried)


def plain(block: bytes) -> bytes:
    block = block.removeprefix(codecs.BOM_UTF8)
    if b"\r" not in block:
        return block
    first, *others = block.split(b"\r")  # Several times faster than replacing two bytes.
    return b"\n".join([first, *(other.removeprefix(b"\n") for other in others)])


def whole_lines(blocks: Iterable[bytes]) -> Iterator[bytes | None]:
    """Blocks that hold whole lines. `None` stands for one line that is past the size limit."""
    parts: list[bytes] = []
    size = 0
    for block in blocks:
        if not size and block.endswith(b"\n"):
            yield block
            continue
        end = block.find(b"\n") + 1
        size += end or len(block)
        if size <= RECORD_BYTES:
            parts.append(block)
        elif end:
            yield None
            parts = [block[end:]]
        if end:
            yield b"".join(parts)
            parts, size = [], 0
    if size:
        yield b"".join(parts) if size <= RECORD_BYTES else None


def within_limit(blocks: Iterable[bytes], what: str = "a record", limit: int = RECORD_BYTES) -> Iterator[bytes]:
    size = 0
    for block in blocks:
        size += len(block)
        if size > limit:
            raise TooLarge(what, limit)
        yield block
