"""Web pages: Hansard, a record a speech; a saved Niupepa page; and the main text of any other."""

import re

from lxml import etree

from schemas.records import Layout, Record
from transforms.ingest.dates import date_of
from transforms.ingest.entry import Entry, Results
from transforms.ingest.exports import niupepa
from transforms.ingest.hansard_pages import is_hansard, speeches_in
from transforms.ingest.markup import Element, parse_html, words_of
from transforms.ingest.web import main_text

_SAVED_FROM = re.compile(rb"<!-- saved from url=\(\d+\)(\S+)")


def read(entry: Entry) -> Results:
    page = parse_html(entry)
    meta = {
        (tag.get("name") or tag.get("property") or "").lower(): tag.get("content", "").strip()
        for tag in page.iter("meta")
    }

    def first(*names: str) -> str | None:
        return next(filter(None, map(meta.get, names)), None)

    record = Record(entry.path, "", "", author=first("author", "dc.creator", "citation_author"))
    record.title = (
        words_of(next(page.iter("title"), None)) or first("og:title") or words_of(next(page.iter("h1"), None))
    )
    written = first("dc.date", "dcterms.date", "article:published_time", "citation_publication_date", "date")
    record.date = date_of(written, record.metadata)
    saved_from = _SAVED_FROM.search(entry.head, 0, 2048)
    canonical = next((link.get("href") for link in page.iter("link") if link.get("rel") == "canonical"), None)
    record.url = canonical or first("og:url") or (saved_from[1].decode(errors="replace") if saved_from else None)

    divs = {name: div for div in page.iter("div") for name in div.get("class", "").split()}
    if "documenttext" in divs:
        yield _niupepa_page(record, divs["documenttext"])
    elif speeches := is_hansard(page, divs, record, entry) and list(speeches_in(page, record)):
        yield from speeches
    else:
        record.text = main_text(page)
        yield record


def _niupepa_page(record: Record, holder: Element) -> Record:
    cells = [cell for cell in holder.iter("td") if cell.find(".//td") is None] or [holder]
    markup = (etree.tostring(cell, encoding="unicode", method="html", with_tail=False) for cell in cells)
    record.text, record.layout = "\n\n".join(filter(None, map(niupepa.printed_lines, markup))), Layout.PRINTED
    niupepa.finish(record)
    return record
