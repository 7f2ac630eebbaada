"""CSV, TSV and XLSX: a record a row."""

import re
from collections.abc import Callable

from schemas.records import Reject
from transforms.ingest import zotero
from transforms.ingest.entry import Entry, Results
from transforms.ingest.exports import known_names, table_converter
from transforms.ingest.exports.tweets import IDS_ONLY, only_ids
from transforms.ingest.fields import Convert
from transforms.ingest.limits import Unreadable
from transforms.ingest.tables import tables_in
from transforms.ingest.tables.delimited import find_header, is_spaced
from transforms.ingest.tables.headers import Table


def read(entry: Entry) -> Results:
    path = entry.path
    for table in tables_in(entry, known_names(entry.source)):
        names, unit = table.names, table.unit
        try:
            convert = _converter(table, entry)
        except Unreadable as error:
            if zotero.is_export(names):
                entry.neighbours.catalogue |= zotero.catalogue_of(table, path)
            yield Reject(path, unit.rpartition(",")[0], str(error))
            continue
        unnamed = [name for at, name in enumerate(names, 1) if name == f"column {at}"]
        for number, cells in table.rows:
            if isinstance(cells, str):
                yield Reject(path, f"{unit} {number}", cells)
                continue
            fields = dict(zip(names, cells))  # noqa: B905 (a keyword argument is slow here)
            for name in unnamed:
                if not fields[name]:
                    del fields[name]
            yield convert(fields, path, f"{unit} {number}")


def _converter(table: Table, entry: Entry) -> Convert:
    if zotero.is_export(table.names) and "text" not in entry.source.columns:
        raise Unreadable(zotero.IS_EXPORT)
    if only_ids(entry.opening(4096)):
        raise Unreadable(IDS_ONLY)
    return table_converter(table.names, entry)


def check(entry: Entry) -> None:
    """Raises the reason why none of its rows will be read, if the header shows one."""
    if not entry.head.startswith(b"PK"):
        for table in tables_in(entry, known_names(entry.source)):
            _converter(table, entry)


def cutter(entry: Entry) -> Callable[[bytes], int] | None:
    """A function that finds where the last whole row ends, in bytes that start with a row."""
    if entry.head.startswith(b"PK") or not (header := find_header(entry, known_names(entry.source))):
        return None
    if is_spaced(header[2]):
        return None
    check(entry)
    separator = re.escape(header[0].encode())
    quoted = rb'"[^"]*+(?:""[^"]*+)*+'
    cell = rb'(?:%b"|(?!")[^%b\n]*+)' % (quoted, separator)
    rows = re.compile(rb"(?:(?:%b%b)*+%b\r?\n)*+" % (cell, separator, cell))
    unfinished = re.compile(rb"(?:%b%b)*+(?:%b\r?|%b)\Z" % (cell, separator, cell, quoted))

    def last_end(data: bytes) -> int:
        if b'"' not in data:
            return data.rfind(b"\n") + 1
        end = 0
        while (match := rows.match(data, end)) and not unfinished.match(data, end := match.end()):
            # A damaged row. As in reading, the next one starts on its second line.
            if not (line_end := data.find(b"\n", end) + 1):
                break
            end = line_end
        return end

    return last_end
