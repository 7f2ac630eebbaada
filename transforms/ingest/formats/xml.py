"""Any other XML: a record for each item, where the items have a text field, and otherwise one document."""

from lxml import etree

from schemas.records import Record
from transforms.ingest.dates import date_of
from transforms.ingest.entry import Entry, Results
from transforms.ingest.exports import converters_for
from transforms.ingest.fields import NAMES, name_key
from transforms.ingest.markup import LINE, PARAGRAPH, Element, local_name, marked_text, parse_xml, tidy, words_of

_ABOUT = {"head", "header", "information", "meta", "metadata"}
_AMONG_TEXT = etree.XPath("descendant-or-self::*[*][text()[normalize-space()]]")
_INLINE = {"a", "b", "i", "u", "em", "emphasis", "strong", "span", "hi", "sub", "sup", "w", "c", "pc"}


def read(entry: Entry) -> Results:
    root = parse_xml(entry)
    chosen = entry.source.columns.get("text")
    if items := _items(root, {name_key(chosen)} if chosen else set(NAMES["text"][:4])):
        converters = converters_for(entry)
        for count, item in enumerate(items, 1):
            fields = {name.rpartition("}")[2]: value for name, value in item.items()}
            for child in item:
                name, text = local_name(child), _text(child)
                fields[name] = f"{fields[name]}\n\n{text}" if name in fields else text
            yield converters[tuple(fields)](fields, entry.path, f"record {count}")
        return
    record = Record(entry.path, "", "", source_id=root.get("id"))
    record.metadata = {name.rpartition("}")[2]: value for name, value in root.items() if "XMLSchema" not in name}
    record.metadata.pop("id", None)
    record.title = words_of(next(root.iter("{*}title"), None))
    about = next((child for child in root[:3] if local_name(child).lower() in _ABOUT and len(child) > 1), None)
    if about is not None and not (about.text or "").strip():
        record.metadata |= {local_name(child): words for child in about if (words := words_of(child))}
        about.clear(keep_tail=True)
    record.author = record.metadata.pop("author", None) or record.metadata.pop("creator", None)
    written = next((name for name in ("date", "date.assent", "year") if name in record.metadata), "date")
    record.date = date_of(record.metadata.pop(written, None), record.metadata, written)
    record.text = _text(root)
    yield record


def _items(root: Element, text_names: set[str]) -> list[Element]:
    """The root's children, if they are all of a kind and most have a text field."""
    items = list(root)

    def has_text(item: Element) -> bool:
        return not text_names.isdisjoint(map(name_key, [*map(local_name, item), *item.keys()]))

    sample = items[:50]
    return items if 2 * sum(map(has_text, sample)) > len(sample) and len({item.tag for item in items}) == 1 else []


def _text(root: Element) -> str:
    """With no schema to go by, an element is a paragraph unless it stands among running text."""
    if not len(root):
        return tidy(root.text or "")
    inline: set[Element] = set()
    for mixed in _AMONG_TEXT(root):
        if mixed not in inline:
            inline.update(mixed.iterdescendants())

    def marks(element: Element) -> str:
        name = local_name(element)
        if name in ("br", "lb", "brk"):
            return LINE
        return "" if (element in inline and name not in ("p", "para")) or name in _INLINE else PARAGRAPH

    return tidy(marked_text(root, marks))
