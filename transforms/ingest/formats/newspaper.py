"""Newspapers in METS and ALTO: a record an article, or a record a page where no METS file claims the page."""

import posixpath
import re
from itertools import chain

from schemas.records import Layout, Record, Reject
from transforms.ingest.alto import Page, parse_page
from transforms.ingest.dates import read_date
from transforms.ingest.entry import Entry, Results
from transforms.ingest.limits import Unreadable
from transforms.ingest.markup import local_name, parse_xml
from transforms.ingest.mets import Issue, issue_record, parse_issue
from transforms.ingest.printed import join_blocks

_WORDS_HELD = 1_000_000  # Pages wait for their METS file until this many words have gathered.
_FURNITURE_WORDS = 100
_DAY_IN_PATH = re.compile(r"_(1[789]\d{6})[/_]")  # As libraries name an issue: `CODE_18420413`.


class Newsstand:
    """Holds pages and METS files until they meet, in whichever order an archive gives them."""

    def __init__(self) -> None:
        self.pages: dict[str, Page] = {}
        self.issues: list[Issue] = []
        self.words = 0

    def ready(self) -> Results:
        for issue in [issue for issue in self.issues if all(page in self.pages for page in issue.pages)]:
            yield from self._publish(issue)
        while self.words > _WORDS_HELD:
            oldest = next(iter(self.pages))
            issue_of_oldest = next((issue for issue in self.issues if oldest in issue.pages), None)
            yield from self._publish(issue_of_oldest) if issue_of_oldest else [_lone(self._take(oldest))]

    def finish(self) -> Results:
        for issue in list(self.issues):
            yield from self._publish(issue)
        for name in list(self.pages):
            yield _lone(self._take(name))

    def _take(self, name: str) -> Page:
        self.words -= len(self.pages[name].words)
        return self.pages.pop(name)

    def _publish(self, issue: Issue) -> Results:
        self.issues.remove(issue)
        pages = {name: self._take(name) for name in issue.pages if name in self.pages}
        for name in issue.pages:
            if name not in pages:
                yield Reject(issue.path, "", f"missing or damaged ALTO page: {posixpath.basename(name)}")
        for record, areas in issue.articles:
            spans = [(pages[name], span) for name, *ids in areas if name in pages and (span := pages[name].claim(*ids))]
            numbers = dict.fromkeys(str(issue.pages.index(name) + 1) for name, _, _ in areas)
            record.metadata["page"] = ", ".join(numbers)
            yield _filled(record, spans)
        for name, page in pages.items():
            spans = [(page, span) for span in page.unclaimed()]
            number = str(issue.pages.index(name) + 1)
            if issue.articles and sum(len(span) for _, span in spans) < _FURNITURE_WORDS:
                if spans:
                    yield Reject(page.path, f"page {number}", "masthead or running head: it is in no article")
            else:
                record = issue_record(issue, f"page {number}", None, {"page": number})
                record.path = page.path
                yield _filled(record, spans)


def read(entry: Entry) -> Results:
    root, waiting = parse_xml(entry), entry.neighbours.waiting
    stand = waiting["mets"] = waiting.setdefault("alto", Newsstand())
    folder = posixpath.dirname(entry.path)
    if local_name(root) == "mets":
        stand.issues.append(parse_issue(root, entry.path, folder))
    elif local_name(root) == "alto":
        name = posixpath.join(folder, entry.name)
        page = stand.pages[entry.path + "/" if name in stand.pages else name] = parse_page(root, entry.path)
        stand.words += len(page.words)
    else:
        raise Unreadable("not the format that the recipe names: it is neither METS nor ALTO")
    yield from stand.ready()


def _lone(page: Page) -> Record:
    record = Record(page.path, "", "", Layout.PRINTED, metadata={"page": page.number} if page.number else {})
    if dated := _DAY_IN_PATH.search(page.path):
        record.date = read_date(dated[1])[0]
    return _filled(record, [(page, range(len(page.words)))])


def _filled(record: Record, spans: list[tuple[Page, range]]) -> Record:
    record.text = join_blocks(block for page, span in spans for block in page.blocks(span))
    if scores := [*map(float, filter(None, chain(*(page.scores[span.start : span.stop] for page, span in spans))))]:
        record.metadata["ocr_confidence"] = f"{sum(scores) / len(scores):.2f}"
    return record
