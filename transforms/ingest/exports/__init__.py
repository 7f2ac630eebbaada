"""Publishers whose rows need more than their fields picked by name. To add one, write a module and list it here."""

from collections.abc import Sequence

from schemas.records import Record, Reject
from schemas.source import Source
from transforms.ingest.exports import digitalnz, hansard, niupepa, tweets
from transforms.ingest.fields import NAMES, Convert, Export, Fields, choose_columns, lift, make_converter, name_key
from transforms.ingest.limits import Unreadable

EXPORTS = (hansard.PRINTED, hansard.ROWS, niupepa.CRAWL, niupepa.ROWS, tweets.CORPUS, tweets.API, digitalnz.RESULTS)
_ANY = Export("", ())


def export_of(names: Sequence[str], source: Source) -> Export:
    keys = set(map(name_key, names))
    for export in EXPORTS:
        if any(keys.issuperset(signature) for signature in export.signatures):
            return export
    return next((export for export in reversed(EXPORTS) if export.name == source.format), _ANY)


def known_names(source: Source) -> set[str]:
    """The names that mark a row as a table's header."""
    groups = [*NAMES.values(), *(signature for export in EXPORTS for signature in export.signatures)]
    return {name for group in groups for name in group} | set(map(name_key, source.columns.values()))


def table_converter(names: Sequence[str], source: Source) -> Convert:
    """For rows of text under one header. Raises `Unreadable` if no column is clearly the text."""
    export = export_of(names, source)
    return make_converter(choose_columns(names, source.columns, export), export, all_text=True)


class Converters(dict[tuple[str, ...], Convert]):
    """For objects that each have fields of their own: `converters[tuple(fields)](fields, path, locator)`."""

    def __init__(self, source: Source, export: Export | None = None) -> None:
        self.source, self.export = source, export
        self.dotted = [name for name in source.columns.values() if "." in name]

    def __missing__(self, names: tuple[str, ...]) -> Convert:
        if len(self) > 1000:
            self.clear()
        export = self.export or export_of(names, self.source)
        reshaped = export.prepare or self.dotted
        convert = self[names] = self._reshaping(export) if reshaped else self._plain(names, export)
        return convert

    def _plain(self, names: tuple[str, ...], export: Export) -> Convert:
        try:
            return make_converter(choose_columns(names, self.source.columns, export), export, all_text=False)
        except Unreadable as error:
            reason = str(error)
            return lambda fields, path, locator: Reject(path, locator, reason)

    def _reshaping(self, export: Export) -> Convert:
        plain: dict[tuple[str, ...], Convert] = {}

        def convert(fields: Fields, path: str, locator: str) -> Record | Reject:
            lift(fields, self.dotted)
            try:
                if export.prepare:
                    export.prepare(fields)
            except Unreadable as error:
                return Reject(path, locator, str(error))
            except (AttributeError, TypeError):
                return Reject(path, locator, f"damaged record: its fields are not those of {export.name}")
            names = tuple(fields)
            if names not in plain:
                plain[names] = self._plain(names, export)
            return plain[names](fields, path, locator)

        return convert
