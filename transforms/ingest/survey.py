"""What each file would be read as, found without reading its records."""

from collections.abc import Iterator

from schemas.paths import AnyPath
from schemas.source import Source
from transforms.ingest.archives import decompressed
from transforms.ingest.entry import Entry
from transforms.ingest.formats import ARCHIVES, format_of, reader_of
from transforms.ingest.limits import reason_for
from transforms.ingest.splits import check_format, entry_of, units_of
from transforms.storage.mongo_address import is_mongo


def survey(source: Source, exclude: AnyPath | None = None) -> Iterator[tuple[str, int, str]]:
    """Each file's path, its size, and the name of its format or the reason why it will not be read."""
    check_format(source)
    if is_mongo(source.path):
        from transforms.ingest.mongo import collection_name, plan_ranges

        yield collection_name(source), sum(size for _, size in plan_ranges(source)), "mongodb"
        return
    for files in units_of(source, exclude):
        for file in files:
            try:
                verdict = file.problem or _describe(decompressed(entry_of(file, source)))
            except Exception as error:
                verdict = reason_for(error)
            yield file.path, file.size, verdict


def _describe(entry: Entry) -> str:
    name = format_of(entry)
    if name not in ARCHIVES and (check := getattr(reader_of(name), "check", None)):
        check(entry)
    return name
