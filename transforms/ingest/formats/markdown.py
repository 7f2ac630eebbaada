"""Markdown, without its marks, code and link targets."""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from schemas.records import Record
from transforms.ingest.dates import date_of
from transforms.ingest.entry import Entry, Results

_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n|[ \t-].*\n(?<!---\n)|\n)+)(?:---|\.\.\.)\n")
_HTML = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|</?[a-z][^<>]*>")
_TEMPLATE_TAG = re.compile(r"(?m)^\{[^{}\n]*\}$|\{%[^{}\n]*%\}|\{[a-z-]+ (?:end|[a-z-]+=\"[^{}\n]*)\}")


def read(entry: Entry) -> Results:
    text, fields = entry.text(), {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value.strip("\"' ") for name, value in re.findall(r"(?m)^([\w-]+): *(.+)", front[1])}
        text = text[front.end() :]
    paragraphs, title, previous = [], fields.pop("title", None), ""
    for token in _PARSER.parse(text):
        if token.type in ("inline", "html_block", "code_block"):
            words = _words(token)
            if words := _TEMPLATE_TAG.sub("", words).strip() if "{" in words else words.strip():
                paragraphs.append(words)
                title = title or (" ".join(words.split()) if previous == "h1" else None)
        previous = token.tag if token.type == "heading_open" else ""
    record = Record(entry.path, "", "\n\n".join(paragraphs), title=title, metadata=fields)
    record.source_id, record.author, record.url = (fields.pop(name, None) for name in ("id", "author", "url"))
    record.date = date_of(fields.pop("date", None), fields)
    yield record


def _words(token: Token) -> str:
    if token.type == "html_block":
        return " ".join(html.unescape(_HTML.sub(" ", token.content)).split())
    if token.type == "code_block":  # Writers indent verse and quotations more often than code, which they fence.
        return "\n\n".join(_words(inner) for inner in _PARSER.parseInline(re.sub(r"(?m)^[ \t]+", "", token.content)))
    breaks = {"softbreak": " ", "hardbreak": "\n"}
    return "".join(
        child.content
        if child.type in ("text", "code_inline")
        else breaks.get(child.type, "\n" if child.content.startswith("<br") else "")
        for child in token.children or ()
    )
