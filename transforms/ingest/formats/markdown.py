"""Markdown, without its marks, code and link targets."""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from schemas.records import Record
from transforms.ingest.dates import date_of
from transforms.ingest.entry import Entry, Results
from transforms.ingest.limits import Unreadable

_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_BLOCKS = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
_BLOCKS.core.ruler.disable(["inline", "text_join"])
_LONGEST_PARAGRAPH = 20_000  # Marks in a longer one stay as written: their parser slows with the square of its length.
_FRONT_MATTER = re.compile(r"--- *\n((?=[\w-]+:)(?:.*\n){1,200}?)(?:---|\.\.\.) *\n")
_MOST_MARKS = 400_000  # The parser makes up to four objects for each.
_HTML = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|</?[a-z][^<>]*>")
_TEMPLATE_TAG = re.compile(r"(?m)^\{[^{}\n]*\}$|\{%[^{}\n]{0,200}%\}|\{[a-z-]+ (?:end|[a-z-]+=\"[^{}\n]*)\}")


def read(entry: Entry) -> Results:
    text, fields = entry.text(), {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value.strip("\"' ") for name, value in re.findall(r"(?m)^([\w-]+): *(.+)", front[1])}
        text = text[front.end() :]
    if len(text) > _MOST_MARKS and sum(map(text.count, "\n*_[<>&`|\\")) > _MOST_MARKS:
        raise Unreadable(f'past the size limit: over {_MOST_MARKS:,} lines and marks; read it with format = "text"')
    paragraphs, title, previous = [], fields.pop("title", None), ""
    links: dict[str, object] = {}
    for token in _BLOCKS.parse(text, links):
        if token.type in ("inline", "html_block", "code_block"):
            words = _words(token, links)
            if words := _TEMPLATE_TAG.sub("", words).strip() if "{" in words else words.strip():
                paragraphs.append(words)
                title = title or (" ".join(words.split()) if previous == "h1" else None)
        previous = token.tag if token.type == "heading_open" else ""
    record = Record(entry.path, "", "\n\n".join(paragraphs), title=title, metadata=fields)
    record.source_id, record.author, record.url = (fields.pop(name, None) for name in ("id", "author", "url"))
    record.date = date_of(fields.pop("date", None), fields)
    yield record


def _words(token: Token, links: dict[str, object]) -> str:
    """Indented blocks count as text: writers indent verse and quotations, and fence their code."""
    if token.type == "html_block":
        return " ".join(html.unescape(_HTML.sub(" ", token.content)).split())
    if len(token.content) > _LONGEST_PARAGRAPH:
        return token.content
    breaks = {"softbreak": " ", "hardbreak": "\n"}
    return "".join(
        child.content
        if child.type in ("text", "code_inline")
        else breaks.get(child.type, "\n" if child.content.startswith("<br") else "")
        for child in _INLINE.parseInline(token.content, links)[0].children or ()
    )
