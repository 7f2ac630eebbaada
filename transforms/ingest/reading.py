"""Reads a split. Whatever is wrong with a file becomes a reject, and the next file is read."""

import pickle
import tempfile
from collections.abc import Iterable
from functools import partial

from schemas.errors import KohingaError
from schemas.records import Record, Reject
from transforms.ingest import zotero
from transforms.ingest.archives import decompressed, tar_members, zip_members
from transforms.ingest.entry import HEAD_BYTES, Entry, Neighbours, Results
from transforms.ingest.files import File, open_file, read_chunks
from transforms.ingest.formats import ARCHIVES, format_of, reader_of
from transforms.ingest.limits import MB, RECORD_BYTES, ExpandsTooFar, TooLarge, reason_for
from transforms.ingest.splits import Span, Split


def read_split(split: Split) -> Results:
    """Every record of the split, or the reason why it is left out."""
    for result in _read(split):
        if type(result) is Record:
            if not result.text or result.text.isspace():
                result = Reject(result.path, result.locator, "no text")
            elif len(result.text) > RECORD_BYTES:
                result = Reject(result.path, result.locator, str(TooLarge()))
        yield result


def _read(split: Split) -> Results:
    if split.id_range:
        from transforms.ingest.mongo import read_range

        yield from read_range(split.source, split.id_range)
    neighbours = Neighbours(split.source)
    for file in split.files:
        if file.problem:
            yield Reject(file.path, "", file.problem)
            continue
        try:
            entry = _open(file, split.span, neighbours)
        except Exception as error:
            yield Reject(file.path, "", reason_for(error))
            continue
        if file.catalogue:
            yield from (_described(result, dict(file.catalogue)) for result in read_entry(entry))
        else:
            yield from read_entry(entry, may_be_empty=split.span is not None)
    yield from _finish(neighbours)


def _open(file: File, span: Span | None, neighbours: Neighbours) -> Entry:
    entry = Entry(file.path, read_chunks(file.location, 0, HEAD_BYTES if span else None), neighbours)
    entry.reopen = partial(open_file, file.location)
    if span:
        entry.body, entry.first_line = read_chunks(file.location, span.start, span.end), span.first_line
    return entry


def read_entry(entry: Entry, *, may_be_empty: bool = False) -> Results:
    result, nested = None, entry.depth > 0
    try:
        entry = decompressed(entry)
        name = format_of(entry)
        reader = _read_archive if name in ARCHIVES else reader_of(name).read
        for result in reader(entry):
            yield result
        if result is None and not may_be_empty and name not in entry.neighbours.waiting:
            yield Reject(entry.path, "", "no text")
    except KohingaError:
        raise
    except Exception as error:
        if nested and isinstance(error, ExpandsTooFar):
            raise  # The budget is the outermost file's.
        last = result.locator if result and result.path == entry.path else ""
        yield Reject(entry.path, last and f"after {last}", reason_for(error))


def _finish(neighbours: Neighbours) -> Results:
    for waiting in dict.fromkeys(neighbours.waiting.values()):
        yield from waiting.finish()


def _described(result: Record | Reject, row: dict[str, str]) -> Record | Reject:
    if row and isinstance(result, Record) and not result.locator:
        zotero.describe(result, row)
    return result


def _read_archive(entry: Entry) -> Results:
    """Records that are whole files come last: a Zotero export that describes them may be the last member."""
    neighbours = Neighbours(entry.source)
    members = (zip_members if format_of(entry) == "zip" else tar_members)(entry, neighbours)
    failure, count = None, 0
    with tempfile.SpooledTemporaryFile(16 * MB) as documents:
        try:
            for result in _read_members(members):
                if isinstance(result, Record) and not result.locator:
                    pickle.dump(result, documents)
                    count += 1
                else:
                    yield result
        except Exception as error:
            failure = error
        yield from _finish(neighbours)
        documents.seek(0)
        for _ in range(count):
            record = pickle.load(documents)
            yield _described(record, zotero.row_for(record.path, neighbours.catalogue) if neighbours.catalogue else {})
    if failure:
        raise failure


def _read_members(members: Iterable[Entry | Reject]) -> Results:
    for member in members:
        if isinstance(member, Reject):
            yield member
        else:
            yield from read_entry(member)
