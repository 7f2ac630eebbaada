"""Web archives: each response is read as the file that it is, and takes the archive's address and date."""

import io

from warcio.archiveiterator import WARCIterator

from schemas.records import Record, Reject
from transforms.ingest.archives import inner_entry, open_layer
from transforms.ingest.dates import read_date
from transforms.ingest.entry import Entry, Neighbours, Results
from transforms.ingest.limits import Unreadable
from transforms.ingest.reading import read_entry
from transforms.ingest.streams import ChunkFile, chunks_of

_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
}


def read(entry: Entry) -> Results:
    neighbours = Neighbours(entry.source.model_copy(update={"format": None}))
    items = WARCIterator(io.BufferedReader(ChunkFile(open_layer(entry))))
    items.INC_RECORD = ""  # A warning that would print the text of a record whose length is wrong.
    for count, item in enumerate(items, 1):
        if item.rec_type not in ("response", "resource", "conversion", "revisit"):
            continue  # The crawler's own requests and notes.
        locator, header, http = f"record {count}", item.rec_headers.get_header, item.http_headers
        url = (header("WARC-Target-URI") or "").strip("<>")
        kind = (
            ((http.get_header("Content-Type") if http else item.content_type) or "").partition(";")[0].strip().lower()
        )
        if item.rec_type == "revisit" or (http and http.get_statuscode() != "200"):
            yield Reject(entry.path, locator, "no page: a redirect, an error or a repeat visit")
        elif kind and kind not in _SUFFIXES:
            yield Reject(entry.path, locator, f"not a text format: {kind[:60]}")
        else:
            chunks = entry.budget.unpacking(chunks_of(item.content_stream(), 1 << 16))
            page = inner_entry(entry, entry.path, chunks, neighbours, "page" + _SUFFIXES.get(kind, ".html"))
            results = list(read_entry(page))
            while item.raw_stream.read(1 << 16):
                pass
            if getattr(item.raw_stream, "limit", 0):
                raise Unreadable("damaged file: the archive breaks off; get a fresh copy")
            for result in results:
                result.locator = f"{locator}, {result.locator}" if result.locator else locator
                if isinstance(result, Record):
                    crawled = result.metadata["crawl_date"] = header("WARC-Date") or ""
                    result.url, result.date = url or result.url, result.date or read_date(crawled)[0]
                    result.title = None if result.title == "page" else result.title
                yield result
    if items.err_count:
        yield Reject(entry.path, "", f"damaged file: {items.err_count} of its records are longer than they declare")
