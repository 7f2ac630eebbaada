"""Vertical files (a token a line) and miTenTen (a paragraph a line): a record for each `<doc>`."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from schemas.records import Reject
from transforms.ingest.entry import Entry, Results
from transforms.ingest.exports import converters_for
from transforms.ingest.fields import Export
from transforms.ingest.limits import RECORD_BYTES, TooLarge
from transforms.ingest.streams import text_of, whole_lines

_DOCUMENTS = Export("vertical", (), {"date": ("date", "pubdate", "crawldate")})
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]++)=(?:"(.{0,8000}?)"(?=\s+[\w.:-]+=|\s*/?$)|'([^']*)'|(\S*))""")
_OPENING = re.compile(r"""<\w+((?:"[^"\n]*"|[^>\n])*+|[^\n]*)>""")
_COLUMNS = re.compile(rb"\t[^\n]*")
_PARAGRAPH = re.compile(r"</?(?:p|head)(?: [^<>\n]*)?>")
_TAG = re.compile(r"</?[a-zA-Z?][^<>\n]*>(?:\n(?<=\n<s>\n|</s>\n))?")
_ENTITY = re.compile(r"&#?\w+;")


def read(entry: Entry) -> Results:
    converters, tag = converters_for(entry, _DOCUMENTS), _document_tag(entry)
    for line, data in _documents(entry, tag):
        if data is None:
            yield Reject(entry.path, f"line {line}", str(TooLarge()))
            continue
        head, _, body = data.partition(b"\n")
        first = text_of(head)
        opening = _OPENING.match(first) if head.startswith(tag) else None
        text = _text(first[opening.end() :].encode() + b"\n" + body if opening else data)
        if opening or text:
            attributes = _ATTRIBUTE.findall(opening[1], 0, 1 << 16) if opening else []
            fields = {name: _unescape(double or single or bare) for name, double, single, bare in attributes}
            fields["text"] = text
            yield converters[tuple(fields)](fields, entry.path, f"line {line}")


def cutter(entry: Entry) -> Callable[[bytes], int]:
    tag = b"\n" + _document_tag(entry)
    return lambda data: (data.rfind(tag + b" ") + 1) or (data.rfind(tag + b">") + 1)


def _document_tag(entry: Entry) -> bytes:
    """The Corpus Workbench calls a document `text`."""
    opening = entry.opening(4096)
    return b"<text" if b"<doc" not in opening and b"<text" in opening else b"<doc"


def _documents(entry: Entry, tag: bytes) -> Iterator[tuple[int, bytes | None]]:
    """The line on which each starts, and its bytes, or `None` if there are too many."""
    start = re.compile(rb"\n%b[ \t>]" % tag)
    parts: list[bytes] = []
    first = line = entry.first_line
    size = 0
    for block in whole_lines(entry.byte_blocks()):
        if block is None:
            size, line = size + RECORD_BYTES + 1, line + 1
            continue
        starts = [match.start() for match in start.finditer(b"\n" + block)]
        for count, (begin, end) in enumerate(pairwise([0, *starts, len(block)])):
            if count:
                yield first, b"".join(parts) if size <= RECORD_BYTES else None
                parts, size, first = [], 0, line
            piece = block[begin:end]
            line, size = line + piece.count(b"\n"), size + len(piece)
            if size <= RECORD_BYTES:
                parts.append(piece)
    yield first, b"".join(parts) if size <= RECORD_BYTES else None


def _text(data: bytes) -> str:
    text = text_of(_COLUMNS.sub(b"", data) if _has_columns(data) else data)
    for glue in ("\n<g/>\n", "\n<g />\n"):
        text = text.replace(glue, "")
    paragraphs = (_TAG.sub("", piece).replace("\n", " ").strip() for piece in _PARAGRAPH.split(text))
    paragraphs = (" ".join(piece.split()) if "  " in piece else piece for piece in paragraphs)
    return _unescape("\n\n".join(filter(None, paragraphs)))


def _has_columns(data: bytes) -> bool:
    """A tab in running text is only white space."""
    tab = data.find(b"\t")
    before = data[data.rfind(b"\n", 0, max(tab, 0)) + 1 : tab]
    return tab >= 0 and before.count(b" ") < 2 and bool(before.strip()) and not before.startswith(b"<p")


def _unescape(text: str) -> str:
    """Only whole entities, so that `?a=1&copy=2` in an address stays."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text
