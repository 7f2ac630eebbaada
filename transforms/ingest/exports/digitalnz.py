"""Results from DigitalNZ's search API, which holds the text of Papers Past."""

from schemas.records import Record
from transforms.ingest.fields import Export, Fields


def _prepare(fields: Fields) -> None:
    if isinstance(dates := fields.get("date"), list):
        fields["date"] = dates[0] if dates else None
    if isinstance(publishers := fields.get("publisher"), list) and publishers:
        fields["publisher"] = publishers[0]
    fields.setdefault("fulltext", None)


def _finish(record: Record) -> None:
    if "publisher" in record.metadata:
        record.metadata["periodical"] = record.metadata["publisher"]


RESULTS = Export(
    "digitalnz",
    (("fulltext", "landingurl"), ("contentpartner", "landingurl")),
    {"text": ("fulltext",)},
    prepare=_prepare,
    finish=_finish,
)
