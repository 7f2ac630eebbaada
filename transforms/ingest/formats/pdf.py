"""PDF: a record a file, with scanned pages read by Tesseract."""

import re

from schemas.records import Layout, Record, Reject
from transforms.ingest import ocr
from transforms.ingest.entry import Entry, Results
from transforms.ingest.pdf.layout import document_text
from transforms.ingest.pdf.process import extract

_NO_TITLE = re.compile(
    r"(?i)untitled|unspecified|unknown|anonymous|\(anonymous\)|microsoft word - .*|.*\.(?:docx?|pdf|indd|tex|dvi|rtf)"
)


def read(entry: Entry) -> Results:
    with entry.file() as file:
        about, pages = extract(file, ocr.engine())
    record = Record(entry.path, "", document_text([page.lines for page in pages]), Layout.PRINTED)
    record.title, record.author = (
        None if _NO_TITLE.fullmatch(value := about.get(name, "").strip()) else value or None
        for name in ("Title", "Author")
    )
    record.metadata["pages"] = str(len(pages))
    # The day on which the file was made, or scanned, is not the date of its text.
    if created := re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", about.get("CreationDate", "")):
        record.metadata["file_created"] = "-".join(created.groups())
    if scanned := [number for number, page in enumerate(pages, 1) if page.scanned]:
        record.metadata["ocr_pages"] = _runs(scanned)
    problems = dict.fromkeys(page.problem for page in pages if page.problem)
    if record.text or not problems:
        yield record
    for problem in problems:
        numbers = [number for number, page in enumerate(pages, 1) if page.problem == problem]
        yield Reject(entry.path, f"page{'s' * (len(numbers) > 1)} {_runs(numbers)}", problem)


def _runs(numbers: list[int]) -> str:
    """Such as `1-3, 7`."""
    present = set(numbers)
    starts, ends = ([number for number in numbers if number + step not in present] for step in (-1, 1))
    return ", ".join(str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True))
