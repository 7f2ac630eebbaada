"""The formats that are read, and how each is recognised. A reader's module is imported when a file needs it."""

import importlib
import re
from dataclasses import dataclass
from functools import cache
from types import ModuleType

from transforms.ingest.entry import Entry
from transforms.ingest.limits import Unreadable

ARCHIVES = ("zip", "tar")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a]")


@dataclass(frozen=True)
class Format:
    name: str
    module: str  # Has `read(entry)`, which yields records and rejects; and `cutter(entry)`, if it can be cut.
    suffixes: str = ""
    signature: bytes = b""  # A pattern for how its files open. It counts for more than a suffix.
    binary: bool = False


def _xml(root: bytes) -> bytes:
    return rb"(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>\s*)*+<(?:\w+:)?(?:%b)[\s>]" % root


FORMATS = [
    Format("pdf", ".pdf", ".pdf", rb"%PDF-", binary=True),
    Format("parquet", ".parquet", ".parquet .pq", rb"PAR1\x15", binary=True),
    Format("xlsx", ".table", ".xlsx .xlsm", binary=True),
    Format("docx", ".docx", ".docx", binary=True),
    Format("warc", ".warc", ".warc .wet", rb"WARC/\d", binary=True),
    Format("alto", ".newspaper", "", _xml(b"alto")),
    Format("mets", ".newspaper", "", _xml(b"mets")),
    Format("tei", ".tei", ".tei", _xml(rb"TEI|TEI\.2|teiCorpus(?:\.2)?")),
    Format("mediawiki", ".mediawiki", "", _xml(b"mediawiki")),
    Format("html", ".html", ".html .htm .xhtml", rb"(?i:<!DOCTYPE html|%b)" % _xml(b"html")),
    Format(
        "vertical",
        ".vertical",
        ".vert .vrt .prevert",
        rb"(?:<(?:\?xml|corpus)[^>]*>\s*)*<doc\b[^>]*>\s*(?:<[ps][ >]|[^<\s])",
    ),
    Format("xml", ".xml", ".xml", rb"<\?xml\s"),
    Format("json", ".json", ".json", rb"window\.YTD\.|Grailbird\.|Batch \d+, Code|(?:\[\s*)?\{\s*\"[^\"\n]*\"\s*:"),
    Format("jsonl", ".json", ".jsonl .ndjson"),
    Format("csv", ".table", ".csv"),
    Format("tsv", ".table", ".tsv .tab"),
    Format("markdown", ".markdown", ".md .markdown"),
    Format("subtitles", ".subtitles", ".vtt .srt"),
    Format("text", ".text", ".txt .text"),
]


@cache
def _signatures() -> re.Pattern[bytes]:
    groups = [b"(?P<f%d>%b)" % (at, format.signature) for at, format in enumerate(FORMATS) if format.signature]
    return re.compile(rb"\s*+(?:%b)" % b"|".join(groups), re.DOTALL)


@cache
def _index() -> dict[str, Format]:
    return {key: format for format in FORMATS for key in (format.name, *format.suffixes.split())}


def format_of(entry: Entry) -> str:
    """The name of its format, or `zip` or `tar`. Raises `Unreadable` if it has none that is read."""
    head, suffix, index = entry.head, entry.suffix, _index()
    if not head:
        raise Unreadable("empty file")
    if head[257:263] in (b"ustar\0", b"ustar ") or (suffix == ".tar" and b"\0" in head[:512]):
        return "tar"
    chosen = index.get(entry.source.format or "")
    by_suffix = index.get(suffix)
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        if by_suffix and by_suffix.name in ("docx", "xlsx"):
            return by_suffix.name
        if suffix not in (".odt", ".ods", ".odp", ".pptx", ".pages", ".numbers"):
            return chosen.name if chosen and chosen.name in ("docx", "xlsx") and suffix != ".zip" else "zip"
    opening = entry.opening(4096)
    match = _signatures().match(entry.opening() if opening.startswith((b"<?", b"<!")) else opening)
    found = FORMATS[int(str(match.lastgroup)[1:])] if match else None
    if found and by_suffix and found.name in ("xml", "json") and by_suffix.module in (".vertical", ".json", ".html"):
        found = by_suffix
    elif found and found.name == "xml" and suffix == ".txt" and b"<p>" in opening:
        found = by_suffix  # Tagged text, which need not be well-formed.
    # A METS file and its pages are read together, whichever of the two the recipe names.
    if not (chosen and found and chosen.module == found.module):
        found = chosen or found or by_suffix
    if found and found.binary:
        if head.startswith(b"\xd0\xcf\x11\xe0"):
            raise Unreadable("locked with a password, or in an old Office format: save a copy as DOCX or XLSX")
        return found.name
    if b"\0" in opening and len(_CONTROL.findall(opening)) > max(2, len(opening) // 100):
        raise Unreadable(_not_text(suffix, found))
    if found or not suffix or suffix[1:].isdigit():
        return found.name if found else "text"
    raise Unreadable(f'unknown format: {suffix[:12]}; if it is plain text, give its source format = "text" in a recipe')


def _not_text(suffix: str, found: Format | None) -> str:
    if found:
        return "not text in UTF-8, UTF-16 with a byte order mark, or Windows-1252"
    if suffix in (".doc", ".odt", ".pages", ".xls", ".ods", ".numbers"):
        return f"unknown format: {suffix}; save it as DOCX or XLSX"
    if suffix in (".zip", ".gz", ".tgz", ".bz2", ".xz", ".zst"):
        return "damaged file: it is not the archive that its name says; get a fresh copy"
    return f"not a text format: {suffix[:12] or 'no suffix'}"


@cache
def reader_of(name: str) -> ModuleType:
    return importlib.import_module(_index()[name].module, __name__)
