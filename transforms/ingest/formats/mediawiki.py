"""MediaWiki dumps: a record an article, from its last revision, without the markup."""

import re
from urllib.parse import quote

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, HTMLEntity, Tag, Text, Wikilink

from schemas.records import Record, Reject
from transforms.ingest.dates import date_of
from transforms.ingest.entry import Entry, Results
from transforms.ingest.markup import Element, stream_xml

_NOT_PROSE = {"ref", "references", "table", "gallery", "math", "timeline", "imagemap", "score", "syntaxhighlight"}
_LANGUAGE_LINK = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_EMPHASIS_OR_SWITCH = re.compile(r"'{2,5}|__[A-Z]+__")


def read(entry: Entry) -> Results:
    hidden, site = {"file", "image", "category"}, None
    for page in stream_xml(entry, "page"):
        if (info := page.getprevious()) is not None and info.tag.endswith("siteinfo"):
            hidden |= {
                (space.text or "").lower() for space in info.iter("{*}namespace") if space.get("key") in ("6", "14")
            }
            site = info.findtext("{*}base", "").rpartition("/")[0]
        title, locator = page.findtext("{*}title", ""), f"page {page.findtext('{*}id')}"
        revisions = page.findall("{*}revision")
        markup = revisions[-1].findtext("{*}text", "") if revisions else ""
        if page.find("{*}redirect") is not None or markup[:9].upper() == "#REDIRECT":
            yield Reject(entry.path, locator, "not an article: a redirect")
        elif page.findtext("{*}ns", "0") != "0":
            yield Reject(entry.path, locator, "not an article: a talk, user, template or other such page")
        else:
            record = Record(
                entry.path, locator, _article(markup, hidden), source_id=page.findtext("{*}id"), title=title
            )
            record.url = f"{site}/{quote(title.replace(' ', '_'))}" if site else None
            if revisions:
                _describe(record, revisions[-1])
            yield record


def _describe(record: Record, revision: Element) -> None:
    record.date = date_of(revision.findtext("{*}timestamp"), record.metadata, "timestamp")
    if number := revision.findtext("{*}id"):
        record.metadata["revision"] = number


def _article(markup: str, hidden: set[str]) -> str:
    # Unbalanced quotes are common, and make the parser give up on whatever holds them.
    text = _EMPHASIS_OR_SWITCH.sub("", _prose(mwparserfromhell.parse(markup, skip_style_tags=True), hidden))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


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
