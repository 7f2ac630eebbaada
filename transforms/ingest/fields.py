"""A row of named fields, from any kind of table, to a record."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import Any

import orjson

from schemas.records import Layout, Record, Reject
from transforms.ingest.dates import read_date
from transforms.ingest.limits import Unreadable

Fields = dict[str, Any]
_AS_JSON = (dict, list, bool)
Convert = Callable[[Fields, str, str], Record | Reject]  # Takes the fields, which it may keep, a path and a locator.

# In order of preference, as `name_key` spells them. Only `text` and `kōrero` outrank another name for the text.
NAMES: dict[str, tuple[str, ...]] = {
    "text": ("text", "korero", "fulltext", "content", "body", "sentence", "paragraph", "transcript", "tuhinga"),
    "id": ("id", "docid", "documentid", "identifier", "key"),
    "date": ("date", "ra", "wa", "createdat", "published", "publicationdate", "datepublished", "datetime", "year"),
    "title": ("title", "taitara", "headline"),
    "author": ("author", "kaituhi", "speaker", "kaikorero", "ingoakaikorero", "creator"),
    "url": ("url", "link", "uri", "landingurl"),
}


@dataclass(frozen=True, eq=False)
class Export:
    """A known publisher's fields. It is recognised by their names, in whatever kind of file holds them."""

    name: str
    signatures: tuple[tuple[str, ...], ...]  # It has all the names in one of these.
    names: dict[str, tuple[str, ...]] = field(default_factory=dict)  # Tried before `NAMES`.
    layout: Layout = Layout.PROSE
    prepare: Callable[[Fields], None] | None = None  # Reshapes the fields first; may raise `Unreadable`.
    finish: Callable[[Record], None] | None = None  # Corrects the record; may raise `Unreadable`.
    no_text: str | None = None  # The reason to give when the text's column is missing.


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A column's name without its case, spaces, punctuation and macrons."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def as_text(value: object) -> str:
    if type(value) is int:
        return str(value)
    if isinstance(value, _AS_JSON):
        try:
            return orjson.dumps(value, str).decode()
        except orjson.JSONEncodeError:
            raise Unreadable("past the nesting limit: a field is over 254 levels deep, or has a huge number") from None
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _label(value: object) -> str | None:
    """An id, title, author or address. Some come as lists, and MongoDB's exports wrap theirs."""
    if type(value) is int:
        return str(value)
    if isinstance(value, list):
        return "; ".join(filter(None, map(_label, value))) or None
    if isinstance(value, dict) and (inner := value.get("$oid") or value.get("$date") or value.get("name")):
        return _label(inner)
    return None if value is None else as_text(value).strip() or None


def choose_columns(names: Sequence[str], chosen: Mapping[Any, str], export: Export) -> dict[str, str]:
    """Which of `names` plays each role. What the recipe chose comes first."""
    by_key = {name_key(name): name for name in reversed(names)}
    columns = {role: name if name in names else by_key.get(name_key(name), "") for role, name in chosen.items()}
    for role, usual in NAMES.items():
        if role in chosen:
            continue
        own = [by_key[key] for key in export.names.get(role, ()) if key in by_key]
        found = own or [by_key[key] for key in usual if key in by_key]
        found = [name for name in found if name not in columns.values()]
        if role == "text" and found and not own:
            rivals = [name for name in names if name_key(name) == name_key(found[0])]
            if len(rivals) > 1 or (len(found) > 1 and name_key(found[0]) not in usual[:2]):
                raise Unreadable(_unclear(names, found[0]))
        if found:
            columns[role] = found[0]
    if "text" in chosen and not columns["text"]:
        raise Unreadable(f'no column with the name in the recipe: "{chosen["text"]}" is not among {_listed(names)}')
    if "text" not in columns:
        raise Unreadable(export.no_text or _unclear(names, "NAME"))
    return columns


def _listed(names: Sequence[str]) -> str:
    # A file with no header has text where its names should be.
    shown = [name if len(name) <= 40 and name.count(" ") < 4 else "(a long one)" for name in names[:40]]
    return ", ".join(shown) + (", ..." if len(names) > 40 else "")


def _unclear(names: Sequence[str], example: str) -> str:
    return (
        f"unclear which column is the text: the columns are {_listed(names)}; "
        f'name it in the recipe\'s source, as in columns = {{ text = "{example}" }}'
    )


def make_converter(columns: Mapping[str, str], export: Export, *, all_text: bool) -> Convert:
    """`all_text` promises that every value is a string, as in a CSV file."""
    text_name, id_name, date_name, title_name, author_name, url_name = (columns.get(role) for role in NAMES)
    layout, finish = export.layout, export.finish

    def label(fields: Fields, name: str) -> str | None:
        value = fields.pop(name, None)
        return value.strip() or None if type(value) is str else _label(value)

    def convert(fields: Fields, path: str, locator: str) -> Record | Reject:
        try:
            text = fields.pop(text_name, None)  # type: ignore[arg-type]
            key = fields.pop(id_name, None)  # type: ignore[arg-type]
            record = Record(
                path,
                locator,
                text if type(text) is str else _joined(text),
                layout,
                key.strip() or None if type(key) is str else key if key is None else _label(key),
                label(fields, title_name) if title_name else None,
                label(fields, author_name) if author_name else None,
                None,
                label(fields, url_name) if url_name else None,
                fields,
            )
            if date_name:
                written = fields.get(date_name)
                record.date, complete = read_date(written if type(written) is str else _label(written) or "")
                if complete:
                    fields.pop(date_name, None)
            if fields and not all_text:
                record.metadata = {
                    name: value if type(value) is str else as_text(value)
                    for name, value in fields.items()
                    if value is not None
                }
            if finish:
                finish(record)
        except Unreadable as error:
            return Reject(path, locator, str(error))
        return record

    return convert


def _joined(text: object) -> str:
    if text is None or isinstance(text, bytes):
        return as_text(text or "")
    if isinstance(text, list) and all(isinstance(part, str) for part in text):
        return "\n\n".join(text)
    raise Unreadable("the text field holds no text: it is a number or a structure")


def lift(fields: Fields, dotted: Iterable[str]) -> None:
    """Makes nested values, named like `user.name`, fields of their own."""
    for name in dotted:
        value: Any = fields
        for step in name.split("."):
            value = value.get(step) if isinstance(value, dict) else None
        if value is not None:
            fields.setdefault(name, value)
