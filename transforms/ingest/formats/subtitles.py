"""WebVTT and SubRip subtitles: what is said, without its timings."""

import html
import re

from schemas.records import Record
from transforms.ingest.entry import Entry, Results

_CUE = re.compile(r"^[\d:.,]+ --> .*\n((?:.+\n?)+)", re.MULTILINE)


def read(entry: Entry) -> Results:
    cues = (" ".join(re.sub(r"<[^<>]*>", "", cue).split()) for cue in _CUE.findall(entry.text()))
    yield Record(entry.path, "", html.unescape("\n".join(cues)), title=entry.stem)
