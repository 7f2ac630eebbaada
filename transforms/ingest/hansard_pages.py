"""Hansard's web pages, as a record for each speech."""

import re
from collections.abc import Iterator

from schemas.records import Layout, Record, Reject
from transforms.ingest.dates import read_date
from transforms.ingest.entry import Entry, Results
from transforms.ingest.exports import hansard
from transforms.ingest.limits import Unreadable
from transforms.ingest.markup import Element, words_of
from transforms.ingest.web import text_of_element

_TURNS = {"Speech", "Interjection", "ContinueSpeech", "SubsQuestion", "SubsAnswer", "SupQuestion", "SupAnswer"}
_QUESTION_NUMBER = re.compile(r"^\d+\.\s*")
_AFTER_NAME = re.compile(r"(\s*\([^()]*\))?(?:[^:.]{0,100}\bto the [^:]{0,150})?\s*:\s*")
_PARTS = ("h1", "h2", "h3", "h4", "p")
_HANSARD = {"Hansard", "Debate", "DebateAlone", "DebateDebate", "SubDebate", "BillDebate", "QOA"}


def is_hansard(page: Element, divs: dict[str, Element], record: Record, entry: Entry) -> bool:
    if entry.source.format == "hansard" or not _HANSARD.isdisjoint(divs):
        return True
    if "Speech" in divs or "section" in divs:
        if any(paragraph.get("class") in _TURNS for paragraph in page.iter("p")):
            return True
        return re.search(r"(?i)hansard|parliament", f"{record.title} {record.url}") is not None
    return False


def speeches_in(page: Element, whole: Record) -> Results:
    """A speech runs from a name in bold, with its colon, to the next one or the next heading."""
    holders = page.xpath("//div[contains(@class, 'Hansard')]") or page.xpath("//div[@class='section']") or [page]
    title = words_of(next(page.iter("h1"), None)) or whole.title
    turns = list(_turns(holders))
    date = whole.date or next(filter(None, (read_date(heading or "")[0] for heading, _, _, _ in turns)), None)
    if not any(speaker for _, speaker, _, _ in turns):
        return
    for count, (heading, speaker, kind, paragraphs) in enumerate(turns, 1):
        metadata = {name: value for name, value in [("heading", heading), ("type", kind)] if value}
        text = "\n\n".join(paragraphs)
        record = Record(
            whole.path, f"speech {count}", text, Layout.PROSE, None, title, speaker, date, whole.url, metadata
        )
        try:
            hansard.finish(record)
            yield record if speaker else Reject(record.path, record.locator, "not a speech: a note of procedure")
        except Unreadable as error:
            yield Reject(record.path, record.locator, str(error))


def _turns(holders: list[Element]) -> Iterator[tuple[str | None, str | None, str | None, list[str]]]:
    heading = speaker = kind = None
    paragraphs: list[str] = []
    for element in dict.fromkeys(inner for holder in holders for inner in holder.iter(*_PARTS)):
        if element.tag != "p" and next(element.iterdescendants(*_PARTS), None) is not None:
            continue  # A heading that was never closed.
        text = text_of_element(element)
        name, rest = _speaker(element, text) if element.tag == "p" else (None, "")
        if name or element.tag != "p":
            if paragraphs:
                yield heading, speaker, kind, paragraphs
            heading = heading if name else text
            speaker, kind, paragraphs = name, element.get("class") if name else None, []
        if rest:
            paragraphs.append(rest)
    if paragraphs:
        yield heading, speaker, kind, paragraphs


def _speaker(paragraph: Element, text: str) -> tuple[str | None, str]:
    """The name that opens a paragraph, if one does, and the words after it."""
    bolds = filter(None, map(words_of, paragraph.iter("strong", "b")))
    bold = next((words for words in bolds if not _QUESTION_NUMBER.fullmatch(words)), None)
    if not bold:
        return None, text
    # A question reads `1. NAME (Party) to the Minister of Health: ...`.
    name = bold.rstrip(": ")
    start = text.find(name)
    if (start == 0 or _QUESTION_NUMBER.fullmatch(text, 0, max(start, 0))) and (
        match := _AFTER_NAME.match(text, start + len(name))
    ):
        return _QUESTION_NUMBER.sub("", name + (match[1] or "")), text[match.end() :]
    if paragraph.get("class") in _TURNS and text.startswith(bold):
        return bold, text[len(bold) :].lstrip()
    return None, text
