"""Parses XML and HTML within the limits, fetching nothing, and turns elements into paragraphs."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from html.entities import html5
from typing import Any

from lxml import etree

from transforms.ingest.entry import Entry
from transforms.ingest.limits import DOCUMENT_BYTES, MARKUP_NODES, Unreadable
from transforms.ingest.streams import text_of, within_limit

Element = Any

# None of these can stand in XML. The last is a paragraph whose line breaks count.
PARAGRAPH, LINE, VERBATIM = "\0", "\1", "\3"
_SAFELY = {"resolve_entities": "internal", "no_network": True, "remove_comments": True, "remove_pis": True}
_OTHER_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding=[\"'](?!utf)", re.IGNORECASE)
_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")


def local_name(element: Element) -> str:
    return _without_namespace(element.tag)


@lru_cache(maxsize=4096)
def _without_namespace(tag: object) -> str:
    return str(tag).rpartition("}")[2]


def parse_xml(entry: Entry) -> Element:
    blocks, encoding = _xml_blocks(entry)
    return parse_blocks(blocks, encoding)


def parse_blocks(blocks: Iterable[bytes], encoding: str | None = None) -> Element:
    parser, nodes = etree.XMLParser(encoding=encoding, **_SAFELY), _Nodes()
    try:
        for block in within_limit(blocks, "an XML document", DOCUMENT_BYTES):
            parser.feed(nodes.count(block))
        return parser.close()
    except etree.XMLSyntaxError as error:
        raise _explained(error) from None


def stream_xml(entry: Entry, tag: str) -> Iterator[Element]:
    """Each element of one name, forgotten once the next is asked for."""
    blocks, encoding = _xml_blocks(entry)
    parser, nodes = etree.XMLPullParser(["end"], tag=f"{{*}}{tag}", encoding=encoding, **_SAFELY), _Nodes()

    def finished() -> Iterator[Element]:
        for _, element in parser.read_events():
            yield element
            nodes.held = 0
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]

    try:
        for block in blocks:
            parser.feed(nodes.count(block))
            yield from finished()
        parser.close()
    except etree.XMLSyntaxError as error:
        yield from finished()
        raise _explained(error) from None


def parse_html(entry: Entry) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_Nodes().count(b"".join(map(_utf8, within_limit(entry.byte_blocks())))), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" or "depth" in error.message for error in parser.error_log):
        raise Unreadable("past the nesting limit: HTML over 2,048 elements deep")
    if root is None:
        raise Unreadable("no text")
    return root


class _Nodes:
    held = 0

    def count(self, block: bytes) -> bytes:
        if self.held + len(block) // 4 < MARKUP_NODES // 4:
            self.held += len(block) // 4  # The most that it can hold: a small document is not worth counting.
        else:
            self.held += block.count(b"<") + block.count(b"=")
        if self.held > MARKUP_NODES:
            raise Unreadable(f"past the size limit: over {MARKUP_NODES:,} tags and attributes")
        return block


def _xml_blocks(entry: Entry) -> tuple[Iterable[bytes], str | None]:
    """An editor that saves in another encoding leaves `encoding="UTF-8"` standing, so that claim is not trusted."""
    opening = entry.opening(4096)
    if _OTHER_ENCODING.match(entry.head):
        blocks, encoding = entry.body, None
    else:
        blocks, encoding = map(_utf8, entry.byte_blocks()), "utf-8"
    if b"<!DOCTYPE" in opening:  # Its DTD is not fetched, but the usual ones name characters as HTML does.
        blocks = (_ENTITY.sub(_numeric_reference, block) for block in blocks)
    return (block if at else block.lstrip() for at, block in enumerate(blocks)), encoding


def _utf8(block: bytes) -> bytes:
    try:
        block.decode()
    except UnicodeDecodeError:
        return text_of(block).encode()
    return block


def _numeric_reference(match: re.Match[bytes]) -> bytes:
    return b"".join(b"&#%d;" % ord(character) for character in html5.get(match[1].decode(), "")) or match[0]


def _explained(error: etree.XMLSyntaxError) -> Unreadable:
    message = str(error.msg).lower()
    if "depth" in message:
        return Unreadable("past the nesting limit: XML over 256 elements deep")
    if "amplification" in message or "loop" in message:
        return Unreadable("past the expansion limit: its XML entities multiply")
    if "huge" in message:
        return Unreadable("past the size limit: one run of text in XML is over 10 MB")
    what = "it uses an entity that it does not itself define" if "entity" in message else "not well-formed XML"
    return Unreadable(f"damaged file: {what}, at line {error.lineno}")


def marked_text(root: Element, marks: Callable[[Element], str | None]) -> str:
    """`marks` gives what stands on both sides of an element, such as `PARAGRAPH`, or `None` to leave it out."""
    parts: list[str] = []
    above: list[tuple[Iterator[Element], str, str, bool]] = []
    children, verbatim = iter([root]), False
    while True:
        for element in children:
            mark, tail = marks(element), (element.tail or "") if above else ""
            if verbatim:
                tail = tail.replace("\n", LINE)
            if mark is None:
                parts.append(tail)
                continue
            text = element.text or ""
            inside = verbatim or (mark == VERBATIM)
            if inside:
                text, mark = text.replace("\n", LINE), mark.replace(VERBATIM, PARAGRAPH)
            if len(element):
                parts += (mark, text)
                above.append((children, mark, tail, verbatim))
                children, verbatim = iter(element), inside
                break
            parts += (mark, text, mark, tail)
        else:
            if not above:
                return "".join(parts)
            children, mark, tail, verbatim = above.pop()
            parts += (mark, tail)


def tidy(marked: str) -> str:
    """Marks become line breaks and blank lines, and other white space is collapsed."""
    paragraphs = []
    for piece in filter(None, map(str.strip, marked.split(PARAGRAPH))):
        if LINE in piece:
            # Both sides of a line break are marked, so two breaks in a row are four marks.
            lines = (" ".join(line.split()) for line in piece.replace(LINE * 2, LINE).split(LINE))
            piece = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
        elif "\n" in piece or "\t" in piece or "  " in piece:
            piece = " ".join(piece.split())
        if piece:
            paragraphs.append(piece)
    return "\n\n".join(paragraphs)


def words_of(element: Element | None) -> str | None:
    """All of an element's text, on one line."""
    return None if element is None else " ".join("".join(element.itertext()).split()) or None
