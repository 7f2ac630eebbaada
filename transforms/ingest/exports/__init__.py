"""Publishers whose rows need more than their fields picked by name. To add one, write a module and list it here."""

from collections.abc import Sequence
from functools import lru_cache

from schemas.records import Record, Reject
from schemas.source import Source
from transforms.ingest.entry import Entry
from transforms.ingest.exports import digitalnz, hansard, niupepa, tweets
from transforms.ingest.fields import NAMES, Convert, Export, Fields, choose_columns, lift, make_converter, name_key
from transforms.ingest.limits import Unreadable

EXPORTS = (hansard.PRINTED, hansard.ROWS, niupepa.CRAWL, niupepa.ROWS, tweets.CORPUS, tweets.API, digitalnz.RESULTS)
Chosen = tuple[tuple[str, str], ...]  # The columns that a recipe names.
_ANY = Export("", ())
_KNOWN = set().union(*NAMES.values(), *(signature for export in EXPORTS for signature in export.signatures))


def export_of(names: Sequence[str], format: str | None) -> Export:
    keys = set(map(name_key, names))
    for export in EXPORTS:
        if any(keys.issuperset(signature) for signature in export.signatures):
            return export
    return next((export for export in reversed(EXPORTS) if export.name == format), _ANY)


def _format_of(entry: Entry) -> str | None:
    """Tweets cut down to an id and a text can be told only by their file's name."""
    name = entry.name.lower()
    return entry.source.format or ("tweets" if "tweet" in name or "twitter" in name else None)


def known_names(source: Source) -> set[str]:
    """The names that mark a row as a table's header."""
    return _KNOWN.union(map(name_key, source.columns.values())) if source.columns else _KNOWN


def table_converter(names: Sequence[str], entry: Entry) -> Convert:
    """For rows of text under one header. Raises `Unreadable` if no column is clearly the text."""
    return _table_converter(tuple(names), _format_of(entry), tuple(entry.source.columns.items()))


@lru_cache(maxsize=256)
def _table_converter(names: tuple[str, ...], format: str | None, chosen: Chosen) -> Convert:
    export = export_of(names, format)
    return make_converter(choose_columns(names, dict(chosen), export), export, all_text=True)


class Converters(dict[tuple[str, ...], Convert]):
    """For objects that each have fields of their own: `converters[tuple(fields)](fields, path, locator)`."""

    def __init__(self, format: str | None, chosen: Chosen, export: Export | None, *, reshaped: bool = False) -> None:
        self.format, self.chosen, self.export, self.reshaped = format, chosen, export, reshaped
        self.dotted = [name for _, name in chosen if "." in name]

    def __missing__(self, names: tuple[str, ...]) -> Convert:
        if len(self) > 1000:
            self.clear()
        export = self.export or export_of(names, self.format)
        reshape = (export.prepare or self.dotted) and not self.reshaped
        convert = self[names] = self._reshaping(export) if reshape else self._plain(names, export)
        return convert

    def _plain(self, names: tuple[str, ...], export: Export) -> Convert:
        try:
            return make_converter(choose_columns(names, dict(self.chosen), export), export, all_text=False)
        except Unreadable as error:
            reason = str(error)
            return lambda fields, path, locator: Reject(path, locator, reason)

    def _reshaping(self, export: Export) -> Convert:
        plain, dotted, prepare = (
            Converters(self.format, self.chosen, export, reshaped=True),
            self.dotted,
            export.prepare,
        )

        def convert(fields: Fields, path: str, locator: str) -> Record | Reject:
            if dotted:
                lift(fields, dotted)
            try:
                if prepare:
                    prepare(fields)
            except Unreadable as error:
                return Reject(path, locator, str(error))
            except (AttributeError, TypeError):
                return Reject(path, locator, f"damaged record: its fields are not those of {export.name}")
            return plain[tuple(fields)](fields, path, locator)

        return convert


_shared = lru_cache(maxsize=64)(Converters)


def converters_for(origin: Entry | Source, export: Export | None = None) -> Converters:
    """Shared between files, so that a small file does not pay to choose its columns."""
    format, source = (_format_of(origin), origin.source) if isinstance(origin, Entry) else (origin.format, origin)
    return _shared(format, tuple(source.columns.items()), export)
