"""Word documents: the body with tracked changes accepted, then the notes. Headers and footers are left out."""

from zipfile import ZipFile

from schemas.records import Record
from transforms.ingest.archives import open_zip
from transforms.ingest.entry import Entry, Results
from transforms.ingest.limits import Unreadable
from transforms.ingest.markup import Element, parse_blocks, words_of
from transforms.ingest.streams import chunks_of

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "p": "\0"}


def read(entry: Entry) -> Results:
    with entry.file() as file, open_zip(file) as archive:
        names = set(archive.namelist())
        parts = [name for name in ("document", "document2", "footnotes", "endnotes") if f"word/{name}.xml" in names]
        if not parts:
            raise Unreadable("damaged file: it holds no Word document")
        text = "\n\n".join(paragraph for name in parts for paragraph in _paragraphs(_part(archive, f"word/{name}.xml")))
        record = Record(entry.path, "", text)
        if "docProps/core.xml" in names:
            about = _part(archive, "docProps/core.xml")
            record.title, record.author = words_of(about.find("{*}title")), words_of(about.find("{*}creator"))
            if created := words_of(about.find("{*}created")):
                record.metadata["file_created"] = created  # When it was typed, which may be long after it was written.
    yield record


def _part(archive: ZipFile, name: str) -> Element:
    with archive.open(name) as part:
        return parse_blocks(chunks_of(part))


def _paragraphs(root: Element) -> list[str]:
    namespace = root.tag[: root.tag.find("}") + 1]
    # A fallback repeats a text box, and the tabs among a paragraph's properties are only stops.
    for unwanted in list(root.iter("{*}Fallback", namespace + "moveFrom", namespace + "del", namespace + "tabs")):
        unwanted.clear()
    characters = {namespace + name: character for name, character in _CHARACTERS.items()}
    text = "".join([characters.get(item.tag) or item.text or "" for item in root.iter(namespace + "t", *characters)])
    return list(filter(None, map(str.strip, text.split("\0"))))
