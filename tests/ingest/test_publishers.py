import gzip
import json

import pytest

from schemas.records import Layout
from tests.ingest.made_up import alto, tar_of, zip_of

PLACEHOLDER = "[Authorised Te Reo text to be inserted by the Hansard Office.]"


def test_hansard_tables(read):
    found = read(
        {
            "a.csv": "url,volume,date,utterance,speaker,reo,text\n"
            f'/cgi/ssd?id=1,C,"Friday, 3rd August, 1860",1,Mere,2,Tena [Interruption] koe [e hoa]\n'
            f"\"('https://example.org/a',)\",C,,1,Mere,2,Āe\n/en/pb,C,,1,Mere,0,{PLACEHOLDER}\n",
            "b.csv": 'Hansard volume,Rā,Ingoa kaikōrero,Kōrero\nVol 1,"TUESDAY, 7 JULY 1987",Hēmi,"kia\nora"\n',
            "c.csv": "Hansard document url,Wā,Title,Ingoa kaikōrero,Kōrero\n/en/pb/1,31-Jan-2018\xa0,Pire ,Rewi,Kāo\n",
            "d.csv": "url,volume,format,date1,date2,utterance,speaker,reo,text\n"
            ",1,OCR,nth May,1941-05-11,1,Ani,1,Pai\n",
        }
    )
    assert [(r.text, r.author, r.date, r.url, r.layout) for r in found.records] == [
        ("Tena koe [e hoa]", "Mere", "1860-08-03", "https://babel.hathitrust.org/cgi/ssd?id=1", "prose"),
        ("Āe", "Mere", None, "https://example.org/a", "prose"),
        ("kia\nora", "Hēmi", "1987-07-07", None, "printed"),
        ("Kāo", "Rewi", "2018-01-31", "https://www.parliament.nz/en/pb/1", "prose"),
        ("Pai", "Ani", "1941-05-11", None, "prose"),
    ]
    assert found.reasons == ["editorial placeholder"]


def test_hansard_pages(read):
    old = f"""<html><head><meta name="DC.Date" content="2007-07-19T12:00:00.000Z"></head><body><div class="section">
    <h1>Pire</h1><p class="a"><strong>Prayers</strong>.</p><div class="Speech">
    <p class="Speech"><a name="t"></a><strong>MERE (Tahi)</strong> <strong>:</strong> Tēnā koe: e tū.</p>
    <p class="a">Ka <strong>nui</strong> te mihi.</p><p class="Interjection"><strong>Hēmi</strong>: Kāo!</p></div>
    <p class="SubsQuestion">1. <strong>ANI (Rua)</strong> to the <strong>Minister of Health</strong>: He aha?</p>
    <p class="SubsAnswer"><strong>REWI:</strong> {PLACEHOLDER}</p></div></body></html>"""
    new = """<div class="Hansard"><h2>Tuesday, 7 July 2020</h2>
    <p><strong>MERE</strong> (Tahi): Āe.</p><p>Pai.</p></div>"""
    found = read({"a.html": old, "b.html": new})
    assert [(r.author, r.text, r.date) for r in found.records] == [
        ("MERE (Tahi)", "Tēnā koe: e tū.\n\nKa nui te mihi.", "2007-07-19"),
        ("Hēmi", "Kāo!", "2007-07-19"),
        ("ANI (Rua)", "He aha?", "2007-07-19"),
        ("MERE (Tahi)", "Āe.\n\nPai.", "2020-07-07"),
    ]
    assert found.reasons == ["not a speech", "editorial placeholder"]


MARKUP = (
    "<td>HE HUI.\n <p>\n </p><p>\n  Kua tu te ranga-\n </p><p>\ntira &amp; te\n </p><p>\n </p><p>\niwi.\n </p></td>"
)
PRINTED = "HE HUI.\n\n  Kua tu te ranga-\ntira & te\niwi."
ADDRESS = "https://example.org/gsdlmod?e=d-0niupepa&a=d&d=34_2_49.3"


def test_niupepa(read):
    page = {"url": ADDRESS, "text": [MARKUP], "issue_link": "/", "paper_name": "Huia 1893-1895", "issue_name": "No. 4"}
    found = read(
        {
            "a.json": f"[\n{json.dumps(page)},\n{json.dumps(page | {'text': []})},\n",
            "b.json": "[\n" + json.dumps({"url": ADDRESS, "text": [MARKUP]}),
            "c.html": f"<!-- saved from url=(0060){ADDRESS} -->\n<html><p>Search</p>"
            f'<div class="documenttext"><table><tr>{MARKUP}',
            "d.csv": f"date_retrieved,newspaper,issue,page,adapted_text,url,raw_text\n"
            f'2018-01-01,Huia,No. 4,3,x,{ADDRESS},"{PRINTED}"',
        }
    )
    assert [(r.text, r.layout, r.source_id, r.metadata["page"], r.date) for r in found.records] == [
        (PRINTED, Layout.PRINTED, "34_2_49.3", "3", None)
    ] * 4
    assert [record.title for record in found.records] == ["Huia, No. 4", None, None, "Huia, No. 4"]
    assert found.reasons == ["no text"]


def mets(structure, pages=("0001.xml", "0002.xml")):
    files = "".join(f'<file ID="F{n}"><FLocat x:href="file://./{name}"/></file>' for n, name in enumerate(pages, 1))
    return f"""<mets xmlns="http://www.loc.gov/METS/" xmlns:x="http://www.w3.org/TR/xlink" xmlns:m="mods">
    <dmdSec ID="D"><m:title>Te Karere</m:title><m:partNumber>7</m:partNumber><m:dateIssued>1842-04-13</m:dateIssued>
    </dmdSec>{files}<div TYPE="ISSUE" DMDID="D">{structure}</div></mets>"""


ISSUE = {
    "TK/1842/0001.xml": alto("TE KARERE 1", "HE HUI.", "Kua tae te pa=pakeha\nkeha=pakeha ki\nte"),
    "TK/1842/0002.xml": alto("kainga.", "HE HOKO.", page=2),
    "TK/1842/mets.xml": mets(
        '<div TYPE="ARTICLE" LABEL="HE HUI."><area FILEID="F1" BEGIN="P1_TB2"/><area FILEID="F1" BEGIN="P1_TB3"/>'
        '<area FILEID="F2" BEGIN="P2_TB1"/></div><div TYPE="ADVERTISEMENT"><area FILEID="F2" BEGIN="P2_TB2"/></div>'
    ),
}
ARTICLES = ["HE HUI.\n\nKua tae te pakeha\nki\nte\nkainga.", "HE HOKO."]


@pytest.mark.parametrize(
    "files",
    [
        ISSUE,
        {"TK.tar.gz": gzip.compress(tar_of(ISSUE))},
        {"TK.tgz": gzip.compress(tar_of(dict(reversed(ISSUE.items()))))},
        {"TK.zip": zip_of(ISSUE)},
        {f"{name}.gz": gzip.compress(content.encode()) for name, content in ISSUE.items()},
    ],
    ids=["folder", "tar", "mets first", "zip", "each packed"],
)
def test_papers_past_as_articles(read, files):
    found = read(files)
    assert found.texts == ARTICLES
    first = found.records[0]
    assert (first.title, first.date, first.layout) == ("HE HUI.", "1842-04-13", Layout.PRINTED)
    assert first.metadata == {
        "periodical": "Te Karere",
        "issue": "7",
        "type": "article",
        "page": "1, 2",
        "ocr_confidence": "0.90",
    }
    assert found.reasons == ["masthead or running head"]


def test_naming_a_mets_file_brings_its_pages(read, write):
    assert read(write(ISSUE) / "TK/1842/mets.xml").texts == ARTICLES


def test_a_damaged_page_costs_only_its_own_text(read):
    found = read(ISSUE | {"TK/1842/0002.xml": ISSUE["TK/1842/0002.xml"][:150]})
    assert found.texts == ["HE HUI.\n\nKua tae te pakeha\nki\nte"]
    assert {"damaged file", "missing or damaged ALTO page"} < set(found.reasons)


def test_articles_linked_to_runs_of_words(read):
    structure = """<div ID="a1" TYPE="ARTICLE"/><div ID="p1"><area FILEID="F1" BEGIN="W2" END="W3"/></div>
    <smLinkGrp><smLocatorLink x:href="#a1"/><smLocatorLink x:href="#p1"/></smLinkGrp>"""
    assert read({"x_mets.xml": mets(structure, ["x_1.xml"]), "x_1.xml": alto("tahi rua\ntoru whā")}).texts == [
        "rua\ntoru"
    ]


def test_a_lone_page_takes_its_date_from_its_issues_folder(read):
    assert read({"TK_18420413/MM_01/0001.xml": alto("kupu")}).records[0].date == "1842-04-13"


def test_a_lone_page_with_a_namespace_keeps_an_unresolved_hyphen(read):
    page = alto("te ranga\ntira").replace("<alto>", '<alto xmlns="http://www.loc.gov/standards/alto/ns-v3#">')
    assert read({"p.xml": page.replace("</TextLine>", '<HYP CONTENT="-"/></TextLine>', 1)}).texts == ["te ranga-\ntira"]


def test_a_misread_hansard_year_is_no_date(read):
    (record,) = read(
        {"a.csv": "volume,date,utterance,speaker,reo,text\n1,22 September 1308,1,Rewi,2,Kia ora\n"}
    ).records
    assert (record.date, record.metadata["date"]) == (None, "1308-09-22")
