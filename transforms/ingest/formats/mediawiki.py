"""MediaWiki dumps: a record an article, from its last revision, without the markup."""

import re
from urllib.parse import quote

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, HTMLEntity, Tag, Text, Wikilink

from schemas.records import Record, Reject
from transforms.ingest.dates import date_of
from transforms.ingest.entry import Entry, Results
from transforms.ingest.markup import Element, local_name, stream_xml

_NOT_PROSE = {"ref", "references", "table", "gallery", "math", "timeline", "imagemap", "score", "syntaxhighlight"}
_LANGUAGE_LINK = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_MOST_UNCLOSED = 300
_OPENING_TAG = re.compile(r"<(?!br|li|hr|t[dhr])[a-z]", re.IGNORECASE)
_BLANK_LINES = re.compile(r"\n\n\n+")
_EMPHASIS_OR_SWITCH = re.compile(r"'{2,5}|__[A-Z]+__")


def read(entry: Entry) -> Results:
    hidden, site = {"file", "image", "category"}, None
    for page in stream_xml(entry, "page"):
        if (info := page.getprevious()) is not None and info.tag.endswith("siteinfo"):
            hidden |= {
                (space.text or "").lower() for space in info.iter("{*}namespace") if space.get("key") in ("6", "14")
            }
            site = info.findtext("{*}base", "").rpartition("/")[0]
        fields = _children(page)
        revision = _children(next(page.iterchildren("{*}revision", reversed=True), ()))
        title, locator, markup = fields.get("title", ""), f"page {fields.get('id')}", revision.get("text", "")
        if "redirect" in fields or markup[:9].upper() == "#REDIRECT":
            yield Reject(entry.path, locator, "not an article: a redirect")
        elif fields.get("ns", "0") != "0":
            yield Reject(entry.path, locator, "not an article: a talk, user, template or other such page")
        elif len(markup) > 2 * _MOST_UNCLOSED and _unclosed(markup) > _MOST_UNCLOSED:
            yield Reject(entry.path, locator, f"past the nesting limit: over {_MOST_UNCLOSED} marks are never closed")
        else:
            record = Record(entry.path, locator, _article(markup, hidden), source_id=fields.get("id"), title=title)
            record.url = f"{site}/{quote(title.replace(' ', '_'))}" if site else None
            record.metadata = {"revision": revision["id"]} if "id" in revision else {}
            record.date = date_of(revision.get("timestamp"), record.metadata, "timestamp")
            yield record


def _unclosed(markup: str) -> int:
    """The parser searches the rest of the page for the end of each."""
    tags = len(_OPENING_TAG.findall(markup)) - markup.count("</") - markup.count("/>")
    pairs = (markup.count(opening) - markup.count(closing) for opening, closing in ("{}", "[]"))
    return max(tags, *pairs)


def _children(element: Element) -> dict[str, str]:
    return {local_name(child): child.text or "" for child in element}


def _article(markup: str, hidden: set[str]) -> str:
    # Unbalanced quotes are common, and make the parser give up on whatever holds them.
    text = _prose(mwparserfromhell.parse(markup, skip_style_tags=True), hidden)
    if "''" in text or "__" in text:
        text = _EMPHASIS_OR_SWITCH.sub("", text)
    text = "\n".join([" ".join(line.split()) if "  " in line else line.strip() for line in text.split("\n")])
    return _BLANK_LINES.sub("\n\n", text).strip()


def _prose(code: mwparserfromhell.wikicode.Wikicode | None, hidden: set[str]) -> str:
    parts = []
    for node in code.nodes if code else ():
        if isinstance(node, Text):
            parts.append(node.value)
        elif isinstance(node, Wikilink):
            space, colon, _ = str(node.title).partition(":")
            if not colon or not (
                space.strip().lower() in hidden or (not node.text and _LANGUAGE_LINK.fullmatch(space))
            ):
                parts.append(_prose(node.text or node.title, hidden).lstrip(":"))
        elif isinstance(node, Heading):
            parts.append(f"\n\n{_prose(node.title, hidden)}\n\n")
        elif isinstance(node, HTMLEntity):
            parts.append(node.normalize().encode(errors="replace").decode())
        elif isinstance(node, ExternalLink):
            parts.append(_prose(node.title, hidden) if node.brackets else str(node.url))
        elif isinstance(node, Tag) and (name := str(node.tag).lower()) not in _NOT_PROSE:
            parts.append(
                "\n" if name in ("br", "li", "dd", "dt") and not node.contents else _prose(node.contents, hidden)
            )
    return "".join(parts)
