"""What readers hand to the rest of the pipeline."""

from dataclasses import dataclass, field
from enum import StrEnum


class Layout(StrEnum):
    """What the repair step must undo to get from `text_original` to `text`."""

    PROSE = "prose"  # Line breaks are the writer's own.
    PRINTED = "printed"  # A line is a printed line: lines become paragraphs, and broken words are joined.
    TWEET = "tweet"  # Mentions and links are masked.


@dataclass(slots=True)
class Record:
    """One future row of `documents`. A blank line in `text` always ends a paragraph."""

    path: str  # Within the source, with `/`; a member of an archive is `archive.zip/member`.
    locator: str  # Such as `line 12`, `row 3` or `page 4`; empty for a whole file.
    text: str  # As written: it becomes `text_original`.
    layout: Layout = Layout.PROSE
    source_id: str | None = None
    title: str | None = None
    author: str | None = None
    date: str | None = None  # ISO, as precise as the source.
    url: str | None = None
    metadata: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Reject:
    """One future row of `rejects`."""

    path: str
    locator: str
    reason: str
