"""TEI P4 and P5, as the New Zealand Electronic Text Collection uses it: a record for each text."""

import re

from schemas.records import Record
from transforms.ingest.dates import date_of
from transforms.ingest.entry import Entry, Results
from transforms.ingest.markup import LINE, PARAGRAPH, Element, local_name, marked_text, parse_xml, tidy, words_of

_BLOCKS = "p head div div1 div2 div3 div4 lg item label cell row ab sp speaker opener closer salute signed dateline "
_BLOCKS += "byline trailer titlePart docAuthor docImprint epigraph argument u"
_GLUE = "\2"  # Takes the white space around it away.
_MARKS: dict[str, str | None] = {
    **dict.fromkeys(_BLOCKS.split(), PARAGRAPH),
    **dict.fromkeys(["fw", "figDesc", "del", "teiHeader"]),
    "l": LINE,
    "lb": LINE,
}
_ASIDES = ("note", "figure")
_PREFERRED = ("reg", "corr", "abbr")


def read(entry: Entry) -> Results:
    root = parse_xml(entry)
    texts = list(root.iter("{*}TEI", "TEI.2")) or [root]
    for count, text in enumerate(texts, 1):
        record = Record(entry.path, f"text {count}" if len(texts) > 1 else "", _text(text))
        record.source_id = text.get("{http://www.w3.org/XML/1998/namespace}id") or text.get("id")
        if (header := text.find("{*}teiHeader")) is not None:
            _describe(record, header)
        yield record


def _describe(record: Record, header: Element) -> None:
    def find(*paths: str) -> Element | None:
        found = (header.find(".//{*}" + path.replace(" ", "//{*}")) for path in paths)
        return next((element for element in found if element is not None), None)

    record.title = words_of(find("titleStmt title"))
    record.author = words_of(find("titleStmt author", "sourceDesc author"))
    # The date in the file's own `publicationStmt` is when it was digitised, so the printed source's comes first.
    if (date := find("sourceDesc date", "creation date", "publicationStmt date")) is not None:
        record.date = date_of(date.get("when") or date.get("value") or words_of(date), record.metadata)
    addresses = (words_of(idno) or "" for idno in header.iter("{*}idno"))
    record.url = next((address for address in addresses if address.startswith("http")), None)
    for name, path in [("publisher", "sourceDesc publisher"), ("availability", "availability")]:
        if value := words_of(find(path)):
            record.metadata[name] = value


def _text(root: Element) -> str:
    """Notes and captions follow the text, so that they break no sentence."""
    asides: list[Element] = []
    passed_over: set[Element] = set()
    current = root

    def marks(element: Element) -> str | None:
        name = local_name(element)
        if element in passed_over:
            return None
        if name in _ASIDES and element is not current:
            asides.append(element)
            return None
        if name == "choice":
            best = next((child for child in element if local_name(child) in _PREFERRED), next(iter(element), None))
            passed_over.update(child for child in element if child is not best)
            element.text = None
            for child in element:
                child.tail = None
        elif name == "orig" and element.get("reg"):  # How P4 gives a word that was broken over a line.
            element.text, element[:] = element.get("reg"), []
        elif name in ("lb", "pb", "cb") and element.get("break") == "no":
            return _GLUE
        return _MARKS.get(name, "")

    parts = [marked_text(root, marks)]
    for current in asides:
        parts.append(marked_text(current, marks))
    marked = PARAGRAPH.join(parts)
    if LINE in marked:
        marked = re.sub(rf"{LINE}\s+{LINE}", LINE * 2, marked)
    if _GLUE in marked:
        marked = "".join(piece.strip() for piece in marked.split(_GLUE))
    return tidy(marked)
