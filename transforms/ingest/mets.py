"""A newspaper issue's METS file: its facts, its pages, and the areas that make up each article."""

import posixpath
from dataclasses import dataclass, field
from urllib.parse import unquote

from schemas.records import Layout, Record
from transforms.ingest.dates import date_of
from transforms.ingest.limits import Unreadable
from transforms.ingest.markup import Element, words_of

_ITEMS = {"ARTICLE", "ADVERTISEMENT", "ADVERT", "ILLUSTRATION", "OBITUARY", "CHAPTER"}
Area = tuple[str, str, str]  # A page's path, and the ids of the first and last elements on it.


@dataclass
class Issue:
    path: str
    date: str | None
    identifier: str | None
    metadata: dict[str, str]
    pages: list[str]
    articles: list[tuple[Record, list[Area]]] = field(default_factory=list)


def issue_record(issue: Issue, locator: str, title: str | None, metadata: dict[str, str]) -> Record:
    source_id = issue.identifier and f"{issue.identifier} {locator.removeprefix('div ')}".replace(" ", "_")
    return Record(
        issue.path, locator, "", Layout.PRINTED, source_id, title, None, issue.date, None, issue.metadata | metadata
    )


def _href(element: Element) -> str:
    return next((value for name, value in element.items() if name.endswith("href")), "")


def parse_issue(mets: Element, path: str, folder: str) -> Issue:
    files = {
        file.get("ID"): posixpath.normpath(posixpath.join(folder, name))
        for file in mets.iter("{*}file")
        for place in file.iter("{*}FLocat")
        if (name := unquote(_href(place)).removeprefix("file://").lstrip("/")).lower().endswith(".xml")
    }
    descriptions = {section.get("ID"): section for section in mets.iter("{*}dmdSec")}
    divs = {div.get("ID"): div for div in mets.iter("{*}div") if div.get("ID")}

    def described(div: Element | None, tag: str) -> str | None:
        sections = [descriptions.get(name) for name in ("" if div is None else div.get("DMDID", "")).split()]
        return next((words_of(section.find(f".//{{*}}{tag}")) for section in sections if section is not None), None)

    kinds = {div.get("TYPE", "").upper(): div for div in mets.iter("{*}div")}
    metadata = {
        "periodical": described(kinds.get("ISSUE"), "title") or words_of(mets.find(".//{*}title")),
        "volume": described(kinds.get("VOLUME"), "partNumber"),
        "issue": described(kinds.get("ISSUE"), "partNumber") or described(kinds.get("ISSUE"), "number"),
    }
    known = {name: value for name, value in metadata.items() if value}
    date = date_of(words_of(mets.find(".//{*}dateIssued")), known)
    issue = Issue(path, date, words_of(mets.find(".//{*}identifier")), known, list(dict.fromkeys(files.values())))
    if not issue.pages:
        raise Unreadable("no text: a METS file that names no ALTO pages")
    # The British Library links an article to areas of pages, where Papers Past nests the areas in the article.
    links = {
        ids[0]: ids[1:]
        for group in mets.iter("{*}smLinkGrp")
        if (ids := [_href(link).lstrip("#") for link in group.iter("{*}smLocatorLink")])
    }
    items = [div for div in mets.iter("{*}div") if div.get("TYPE", "").upper() in _ITEMS]
    for number, div in enumerate(items, 1):
        areas = [
            (files[area.get("FILEID")], area.get("BEGIN"), area.get("END") or area.get("BEGIN"))
            for part in [div, *(divs[name] for name in links.get(div.get("ID"), ()) if name in divs)]
            for area in part.iter("{*}area")
            if area.get("FILEID") in files and area.get("BEGIN")
        ]
        if not any(outer.get("TYPE", "").upper() in _ITEMS for outer in div.iterancestors("{*}div")):
            title = div.get("LABEL") or described(div, "title")
            record = issue_record(issue, f"div {div.get('ID') or number}", title, {"type": div.get("TYPE").lower()})
            issue.articles.append((record, areas))
    return issue
