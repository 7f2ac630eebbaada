"""Plain text, a record a file; and the Legal Māori Corpus, whose text files hold `<p>` tags."""

import html
import re
from collections.abc import Iterable
from itertools import chain

from schemas.records import Record
from transforms.ingest.entry import Entry, Results
from transforms.ingest.exports.tweets import IDS_ONLY, only_ids
from transforms.ingest.limits import MB, RECORD_BYTES, TooLarge, Unreadable
from transforms.ingest.streams import text_of, whole_lines

_PARAGRAPH_TAG = re.compile(r"</?p(?: [^<>]*)?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z?!][^<>]*>")


def read(entry: Entry) -> Results:
    blocks, held, size = whole_lines(entry.byte_blocks()), [], 0
    for block in blocks:
        held.append(block)
        size += RECORD_BYTES + 1 if block is None else len(block)
        if size > RECORD_BYTES:
            yield from _parts(entry, chain(held, blocks))
            return
    data = b"".join(filter(None, held))
    if only_ids(data[:4096]):
        raise Unreadable(IDS_ONLY)
    record = Record(entry.path, "", text_of(data), title=entry.stem)
    if b"<" in data and _is_tagged(record.text):
        pieces = (html.unescape(_TAG.sub("", piece)).strip() for piece in _PARAGRAPH_TAG.split(record.text))
        record.text = "\n\n".join(filter(None, pieces))
        if category := entry.path.rpartition("/")[0].rpartition("/")[2]:
            record.metadata["category"] = category
    yield record


def _is_tagged(text: str) -> bool:
    """Text that only mentions a tag is left alone."""
    return re.search(r"(?im)^\s?(?:<[^<>]*>\s*)*<p[ >]", text[:20_000]) is not None


def _parts(entry: Entry, blocks: Iterable[bytes | None]) -> Results:
    """A file too large to be one document is several, cut after a paragraph or a line."""
    held, line = b"", 1
    for block in chain(blocks, [b""]):
        if block is None:
            raise TooLarge("a line")
        held += block
        if held and (len(held) >= MB or not block):
            end = (block and held.rfind(b"\n\n", len(held) // 2) + 1) or len(held)
            yield Record(entry.path, f"line {line}", text_of(held[:end]), title=entry.stem)
            held, line = held[end:], line + held.count(b"\n", 0, end)
