"""Files that are read with others: documents and their Zotero export, and a METS file and its pages."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from schemas.errors import UsageError
from schemas.source import Source
from transforms.ingest import zotero
from transforms.ingest.entry import Entry, Neighbours
from transforms.ingest.exports import known_names
from transforms.ingest.files import File, list_beside, read_chunks
from transforms.ingest.tables import tables_in

_TABLES = (".csv", ".tsv", ".xlsx")
_DOCUMENT = re.compile(r"\.(?:pdf|txt|docx|html?|md)(?:\.(?:gz|bz2|xz|zst))?$", re.IGNORECASE)
_METS = re.compile(r"(?P<prefix>.*?)[_.-]?mets\.xml(?:\.\w+)?", re.IGNORECASE)
_XML = re.compile(r".*\.xml(?:\.\w+)?", re.IGNORECASE)


def with_catalogue(files: list[File], source: Source) -> list[File]:
    """Gives each document its own row of the export, so that a change to one row changes one split."""
    documents = [file for file in files if _DOCUMENT.search(file.path) and not file.problem]
    if not documents:
        return files
    # A glob such as `theses/*.pdf` does not name the export, though it lies beside them.
    tables = [file for file in (*files, *_beside(documents, source, _TABLES)) if file.path.lower().endswith(_TABLES)]
    catalogue: zotero.Library = {}
    exports = set()
    for file in sorted(set(tables), key=lambda file: file.path):
        with suppress(Exception):  # Reading it will say what is wrong.
            entry = Entry(file.path, read_chunks(file.location), Neighbours(source))
            table = next(tables_in(entry, known_names(source)))
            if zotero.is_export(table.names):
                catalogue |= zotero.catalogue_of(table, file.path)
                exports.add(file.path)
    if not exports:
        return files
    return [
        replace(file, problem=zotero.IS_EXPORT)
        if file.path in exports
        else replace(file, catalogue=tuple(zotero.row_for(file.path, catalogue).items()))
        for file in files
    ]


def _beside(files: list[File], source: Source, suffixes: tuple[str, ...]) -> Iterator[File]:
    """The other files in the folders of `files`, unless the source is a whole folder and so has them already."""
    if not files[0].location.endswith(posixpath.basename(source.path.rstrip("/")) + "/" + files[0].path):
        for file in {posixpath.dirname(file.path): file for file in files}.values():
            with suppress(UsageError, OSError):
                yield from list_beside(file, suffixes)


def with_pages(files: list[File], source: Source) -> list[list[File]]:
    """The files in units that no split divides: a METS file with the XML files that share its prefix, or one file."""
    issues = {
        match["prefix"]: file
        for file in files
        if "mets" in file.path[-12:].lower() and (match := _METS.fullmatch(file.path))
    }
    if not issues:
        return [[file] for file in files]
    named = {file.path for file in files}
    pages = [
        file
        for file in _beside(list(issues.values()), source, (".xml",))
        if file.path not in named and (match := re.fullmatch(r"(.*?)[_.-]?\d+\.xml", file.path)) and match[1] in issues
    ]
    units: dict[str, list[File]] = {}
    for file in sorted([*files, *pages], key=lambda file: file.path):
        prefixes = (file.path[:end] for end in range(len(file.path), -1, -1)) if _XML.fullmatch(file.path) else ()
        prefix = next((prefix for prefix in prefixes if prefix in issues), None)
        units.setdefault(file.location if prefix is None else issues[prefix].location, []).append(file)
    return list(units.values())
