"""The Māori newspapers of 1842-1932, as Greenstone serves them: the crawl, and the CSV export."""

import html
import re

from schemas.records import Layout, Record
from transforms.ingest.fields import Export, Fields
from transforms.ingest.printed import join_blocks

# Each choice starts with a plain character, which lets the search skip ahead.
_LINE_END = re.compile(r"\n(?:[ \t]*</?[pP]>)+\n?|</?[pP]>(?:</?[pP]>)*\n?|<[bB][rR] ?/?>\n?")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n)+")
_DOCUMENT = re.compile(r"[?&]d=([\w.]+)")


def printed_lines(markup: str) -> str:
    """`<p>` or a newline ends a printed line, so an empty `<p>` is a blank line on the page."""
    text = html.unescape(_TAG.sub("", _LINE_END.sub("\n", markup)))
    # Some pages were loaded into Greenstone with their byte order mark showing.
    return join_blocks(_BLANK_LINES.split(text.replace("ÿþ", "", 1).strip()))


def _prepare(fields: Fields) -> None:
    parts = fields.get("text") or []
    fields["text"] = "\n\n".join(map(printed_lines, [parts] if isinstance(parts, str) else parts))


def finish(record: Record) -> None:
    """The address names the document: `d=17_8_13.4` is page 4 of an issue."""
    metadata = record.metadata
    if record.url and (match := _DOCUMENT.search(record.url)):
        record.source_id = record.source_id or match[1]
        if page := match[1].partition(".")[2]:
            metadata.setdefault("page", page)
    paper, issue = (
        metadata.get(a) or metadata.get(b) for a, b in [("paper_name", "newspaper"), ("issue_name", "issue")]
    )
    if paper:
        # The years are those of the paper's whole run, not this page's date.
        metadata["periodical"] = re.sub(r" \d{4}(?:-\d+)?$", "", paper.strip())
    if issue:
        metadata["issue"] = issue
    record.title = record.title or ", ".join(filter(None, [metadata.get("periodical"), issue])) or None


def is_crawled_page(fields: Fields) -> bool:
    """The earlier crawl has no field of its own: only its addresses tell it from any other."""
    return type(fields.get("text")) is list and "niupepa" in str(fields.get("url"))


CRAWL = Export(
    "niupepa",
    signatures=(("text", "url", "issuelink"),),
    layout=Layout.PRINTED,
    prepare=_prepare,
    finish=finish,
)
ROWS = Export(
    "niupepa",
    signatures=(("newspaper", "issue", "rawtext"), ("newspaper", "issue", "adaptedtext")),
    names={"text": ("rawtext", "adaptedtext")},
    layout=Layout.PRINTED,
    finish=finish,
)
