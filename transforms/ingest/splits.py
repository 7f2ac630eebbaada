"""Divides a source into workers' tasks, so that a change to one file changes few of them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches

import xxhash

from schemas.errors import UsageError
from schemas.paths import AnyPath
from schemas.source import Source
from transforms.ingest import ocr
from transforms.ingest.archives import decompressed
from transforms.ingest.companions import with_catalogue, with_pages
from transforms.ingest.entry import HEAD_BYTES, Entry, Neighbours
from transforms.ingest.exports import EXPORTS
from transforms.ingest.files import File, list_files, read_chunks
from transforms.ingest.formats import ARCHIVES, FORMATS, format_of, reader_of
from transforms.ingest.limits import MB, RECORD_BYTES, reason_for
from transforms.ingest.streams import UTF16_MARKS
from transforms.storage.mongo_address import is_mongo

SMALLEST_GROUP = 2 * MB
GROUP_SPREAD = 2 * MB  # How much more than the smallest a group holds, on average.
LARGEST_GROUP = 8 * MB  # A larger file stands alone, and is cut if its format allows.
SPAN_BYTES = 4 * MB
_COST_OF_A_FILE = 512
_PACKED = (".gz", ".tgz", ".bz2", ".xz", ".zst", ".zip", ".xlsx", ".parquet")
_MAY_HOLD_SCANS = (b"%PDF", b"PK", b"\x1f\x8b", b"BZh", b"\xfd7z", b"\x28\xb5", b"WARC")


@dataclass(frozen=True)
class Span:
    """Whole records of a large file."""

    start: int
    end: int
    first_line: int


@dataclass(frozen=True)
class Split:
    source: Source = field(repr=False)  # Its address may hold a password.
    size: int
    files: tuple[File, ...] = ()
    span: Span | None = None  # Of its one file.
    id_range: tuple[bytes | None, bytes | None] | None = None  # Of a MongoDB collection, as BSON.


def plan_splits(source: Source, exclude: AnyPath | None = None) -> list[Split]:
    """Nothing in the folder `exclude` is read."""
    check_format(source)
    if is_mongo(source.path):
        from transforms.ingest.mongo import plan_ranges

        return [Split(source, size, id_range=id_range) for id_range, size in plan_ranges(source)]
    splits = []
    for group in _groups(units_of(source, exclude)):
        size = sum(file.size for file in group)
        spans = _spans(group[0], source) if len(group) == 1 and size > LARGEST_GROUP else []
        splits += [Split(source, s.end - s.start, group, s) for s in spans] or [Split(source, size, group)]
    return splits


def digest_split(split: Split) -> str:
    """A hash of all that the split's records depend on. Where the input folder lies is no part of it."""
    source, span = split.source, split.span
    digest = xxhash.xxh3_128(repr((source.format, sorted(source.columns.items()), span and span.first_line)).encode())
    if split.id_range:
        from transforms.ingest.mongo import range_bytes

        for data in range_bytes(source, split.id_range):
            digest.update(data)
    for file in split.files:
        content, scans = xxhash.xxh3_128(), None
        try:
            for bounds in () if file.problem else [(0, HEAD_BYTES), (span.start, span.end)] if span else [(0, None)]:
                for chunk in read_chunks(file.location, *bounds):
                    content.update(chunk)
                    if scans is None:
                        scans = chunk.startswith(_MAY_HOLD_SCANS) or file.path.lower().endswith((".pdf", ".tar"))
        except Exception as error:
            content.update(reason_for(error).encode())
        facts = (file.path, file.problem, file.catalogue, content.hexdigest(), scans and ocr.engine())
        digest.update(repr(facts).encode())
    return digest.hexdigest()


def units_of(source: Source, exclude: AnyPath | None) -> list[list[File]]:
    return with_pages(with_catalogue(list_files(source.path, exclude), source), source)


def entry_of(file: File, source: Source) -> Entry:
    return Entry(file.path, read_chunks(file.location), Neighbours(source))


def check_format(source: Source) -> None:
    names = sorted({"mongodb", "papers-past", *(item.name for item in FORMATS), *(item.name for item in EXPORTS)})
    if source.format is not None and source.format not in names:
        nearest = get_close_matches(source.format.lower(), names, 1)
        advice = f'did you mean "{nearest[0]}"?' if nearest else f"the formats are {', '.join(names)}"
        raise UsageError(f'source "{source.name}" has an unknown format, "{source.format}": {advice}')


def _groups(units: Iterable[list[File]]) -> Iterator[tuple[File, ...]]:
    """A group ends where a path's hash says so, which stays put when other files come and go."""
    group: list[File] = []
    total = 0
    for unit in units:
        weight = sum(file.size * (4 if file.path.endswith(_PACKED) else 1) + _COST_OF_A_FILE for file in unit)
        if group and total + weight > LARGEST_GROUP:
            yield tuple(group)
            group, total = [], 0
        group += unit
        total += weight
        if total >= SMALLEST_GROUP and xxhash.xxh3_64_intdigest(unit[0].path.encode()) < weight / GROUP_SPREAD * 2**64:
            yield tuple(group)
            group, total = [], 0
    if group:
        yield tuple(group)


def _spans(file: File, source: Source) -> list[Span]:
    """One quick pass finds where records end, and counts lines so that a reject can name its own."""
    spans: list[Span] = []
    with suppress(Exception):  # Reading it whole will say what is wrong.
        entry = entry_of(file, source)
        if decompressed(entry) is not entry or entry.head.startswith(UTF16_MARKS) or format_of(entry) in ARCHIVES:
            return []
        cutter = getattr(reader_of(format_of(entry)), "cutter", None)
        if not (last_end := cutter and cutter(entry)):
            return []
        parts: list[bytes] = []
        start, line, size, enough = 0, 1, 0, SPAN_BYTES
        for chunk in entry.body:
            parts.append(chunk)
            size += len(chunk)
            if size > 2 * RECORD_BYTES:
                break
            if size >= enough:
                data = b"".join(parts)
                if end := last_end(data):
                    spans.append(Span(start, start + end, line))
                    start, line = start + end, line + _count_lines(data, end)
                parts, size, enough = [data[end:]], size - end, SPAN_BYTES if end else 2 * size
        return [*spans, Span(start, file.size, line)] if start < file.size else spans
    return []


def _count_lines(data: bytes, end: int) -> int:
    lone_returns = data.count(b"\r", 0, end) - data.count(b"\r\n", 0, end) if b"\r" in data else 0
    return data.count(b"\n", 0, end) + lone_returns
