"""Which documents and tokens a question is asked of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.errors import UsageError, check_choice
from transforms.storage.snapshots import Snapshot


class Filters(TypedDict, total=False):
    """The keyword arguments that every question takes."""

    source: str | Sequence[str] | None
    since: str | int | None
    until: str | int | None
    language: str | None
    boilerplate: bool


@dataclass(frozen=True)
class Selection:
    sources: tuple[str, ...] = ()
    since: str | None = None  # ISO, of any precision. Both ends are included.
    until: str | None = None
    language: str | None = None  # Of words, not of documents.
    boilerplate: bool = False

    @classmethod
    def of(cls, snapshot: Snapshot, filters: Filters) -> "Selection":
        for name in filters:
            check_choice("a filter", name, list(Filters.__annotations__))
        source = filters.get("source") or ()
        sources = (source,) if isinstance(source, str) else tuple(source)
        for name in sources:
            check_choice("a source", name, [entry["source"] for entry in snapshot.manifest["sources"]])
        since, until = _bound(filters.get("since"), "0"), _bound(filters.get("until"), "9")
        if since and until and since[: len(until)] > until:
            raise UsageError(f"the dates run backwards: {since} is after {until}")
        language = (filters.get("language") or "").strip().lower() or None
        return cls(sources, since, until, language, filters.get("boilerplate", False))

    @property
    def takes_every_document(self) -> bool:
        return not (self.sources or self.since or self.until)

    def takes(self, documents: pa.Table) -> np.ndarray:
        """A flag for each row. A document of `1897` is taken by any range that reaches into that year."""
        taken = pa.repeat(True, len(documents))
        if self.sources:
            taken = pc.is_in(documents["source"], pa.array(self.sources))
        if self.since:
            taken = pc.and_(
                taken, pc.greater_equal(pc.binary_join_element_wise(documents["date"], "~", ""), self.since)
            )
        if self.until:
            taken = pc.and_(taken, pc.less(documents["date"], self.until + "~"))
        return np.asarray(taken.fill_null(False))


def _bound(written: str | int | None, year_of_decade: str) -> str | None:
    if written is None or not (text := str(written).strip()):
        return None
    if decade := re.fullmatch(r"(\d{3})0'?s", text):
        return decade[1] + year_of_decade
    from transforms.ingest.dates import read_date

    date, complete = read_date(text)
    if not (date and complete):
        raise UsageError(f"{text!r} is not a date; write it as 1897, 1897-12, 1897-12-21 or 1890s")
    return date
