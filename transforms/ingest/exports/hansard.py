"""Te reo in Parliament: the CSV layouts, and what they share with Hansard's web pages."""

import re
from dataclasses import replace

from schemas.records import Layout, Record
from transforms.ingest.fields import Export
from transforms.ingest.limits import Unreadable

_EDITORIAL = re.compile(
    r" ?\[\s*(?:[^\[\]]{0,80}to be inserted[^\[\]]{0,80}|Interruption|Bell rung|In New Zealand Sign Language"
    r"|Advance Copy[^\[\]]{0,120}|Volume:[^\[\]]{0,40})\s*\]",
    re.IGNORECASE,
)
FIRST_YEAR, LAST_YEAR = "1854", "2100"
_PRINTED_TUPLE = re.compile(r"\(['\"](.*?)['\"],")


def finish(record: Record) -> None:
    if "[" in record.text and (notes := _EDITORIAL.findall(record.text)):
        record.text = _EDITORIAL.sub("", record.text)
        record.metadata["editorial_notes"] = " ".join(note.strip() for note in notes)
        if not any(map(str.isalnum, record.text)):
            raise Unreadable("editorial placeholder")
    if record.date and not FIRST_YEAR <= record.date[:4] <= LAST_YEAR:  # Misread, and it would pass for the original.
        record.metadata.setdefault("date", record.date)
        record.date = None
    if (url := record.url) and url[0] != "h":
        if match := _PRINTED_TUPLE.match(url):
            record.url = match[1]
        elif url.startswith("/"):
            record.url = (
                "https://babel.hathitrust.org" if url.startswith("/cgi/") else "https://www.parliament.nz"
            ) + url


ROWS = Export(
    "hansard",
    signatures=(("hansarddocumenturl",), ("volume", "utterance", "speaker", "reo")),
    names={"date": ("date2",), "url": ("hansarddocumenturl",)},
    finish=finish,
)
PRINTED = replace(ROWS, signatures=(("hansardvolume",),), layout=Layout.PRINTED)  # Taken from the bound volumes.
