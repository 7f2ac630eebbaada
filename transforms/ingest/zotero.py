"""Metadata for documents, from a Zotero export that lies beside them or in a folder above."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence

from schemas.records import Record
from transforms.ingest.dates import date_of
from transforms.ingest.fields import NAMES, name_key
from transforms.ingest.files import clean_path
from transforms.ingest.tables.headers import Table

IS_EXPORT = "metadata, not text: a Zotero export, which describes the files beside it"

Library = dict[str, dict[str, str]]


def is_export(names: Sequence[str]) -> bool:
    keys = set(map(name_key, names))
    return {"key", "title"} <= keys and bool(keys & {"publicationyear", "itemtype"}) and keys.isdisjoint(NAMES["text"])


def catalogue_of(table: Table, path: str) -> Library:
    """The export's rows, under the export's folder and each name that their files may have."""
    folder = posixpath.dirname(path)
    catalogue: Library = {}
    for _, cells in table.rows:
        if not isinstance(cells, str):
            row = {name: cell.strip() for name, cell in zip(table.names, cells, strict=True) if cell.strip()}
            by_key = {name_key(name): name for name in row}
            # These are paths on the researcher's own computer, which the corpus should not carry.
            attachments = row.pop(by_key.get("fileattachments", ""), "").replace("\\", "/").split(";")
            stems = [posixpath.splitext(posixpath.basename(attachment.strip()))[0] for attachment in attachments]
            for stem in filter(None, [row.get(by_key.get("key", "")), *stems]):
                key = f"{folder}/{clean_path(stem).casefold()}"
                # A name that two items share, such as `Full Text.pdf`, tells nothing.
                catalogue[key] = row if catalogue.get(key, row) == row else {}
    return catalogue


def row_for(path: str, catalogue: Library) -> dict[str, str]:
    folder, name = posixpath.split(path)
    stem = posixpath.splitext(name)[0].casefold()
    while True:
        if row := catalogue.get(f"{folder}/{stem}") or catalogue.get(f"{folder}/{stem.partition('.')[0]}"):
            return row
        if not folder.strip("/"):
            return {}
        folder = posixpath.dirname(folder)


def describe(record: Record, row: Mapping[str, str] | Iterable[tuple[str, str]]) -> None:
    fields = dict(row)
    names = {name_key(name): name for name in fields}

    def take(key: str) -> str | None:
        return fields.pop(names[key]) if key in names else None

    record.source_id = take("key") or record.source_id
    record.title = take("title") or record.title
    record.author = take("author") or record.author
    record.url = take("url") or record.url
    record.date = date_of(take("date"), fields, "Date") or date_of(take("publicationyear"), fields) or record.date
    if "publicationtitle" in names:
        fields["periodical"] = fields[names["publicationtitle"]]
    record.metadata.update(fields)
