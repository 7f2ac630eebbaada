import gzip
import re
import sys
from pathlib import Path

import pytest

from tests.ingest.made_up import docx, pdf, tar_of, text_at, warc, zip_of
from transforms.ingest import formats

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("a.txt", "{}\n\n{}"),
        ("a.md", "{}\n\n{}"),
        ("a.html", "<p>{}</p>\n<p>{}</p>"),
        ("a.xml", '<?xml version="1.0" encoding="UTF-8"?>\n<a><x>{}</x>\n<x>{}</x></a>'),
        ("a.vert", "<doc>\n<p>\n{}\n</p>\n<p>\n{}\n</p>\n</doc>\n"),
    ],
)
def test_encodings_and_line_ends(read, encoding, name, shape):
    content = shape.format("Tërä te whänau.", "“Äe” — pai.").replace("\n", "\r\n").encode(encoding)
    assert read({name: content}).texts == ["Tërä te whänau.\n\n“Äe” — pai."]


def test_xml_in_the_encoding_that_it_declares(read):
    content = '<?xml version="1.0" encoding="ISO-8859-13"?><a>Māori</a>'.encode("iso-8859-13")
    assert read({"a.xml": content}).texts == ["Māori"]


def test_the_legal_maori_corpus(read):
    found = read(
        {"Deeds/Te Tuku.txt": "<p>Ko te tuku &amp; te utu.</p>\r\n<p>Heoi.</p>".encode("utf-16"), "b.txt": "a <p> b"}
    )
    assert found.texts == ["Ko te tuku & te utu.\n\nHeoi.", "a <p> b"]
    assert (found.records[0].title, found.records[0].metadata) == ("Te Tuku", {"category": "Deeds"})


def test_vertical_files(read):
    tokens = "<doc id=d1 year=1999>\n<p>\n<s>\nKia\tkia\tV\nora\tora\tV\n<g/>\n!\t!\tZ\n</s>\n"
    tokens += "<s>\n<\t<\tZ\nĀe\n</s>\n</p>\n</doc>\n"
    web = '<doc crawl_date="2020-05-01 10:30" title="A > B &amp; C" url="https://example.org/?a=1&copy=2">\n'
    web += '<p>Tahi rua.</p>\n<p heading="0">\nToru & whā.\n</p>\n</doc>\n<doc crawl_date="2013"><p>Rima.</p></doc>\n'
    found = read({"a.vert": tokens, "mitenten.xml": web})
    assert [(r.locator, r.source_id, r.date, r.title, r.url, r.text) for r in found.records] == [
        ("line 1", "d1", "1999", None, None, "Kia ora! < Āe"),
        ("line 1", None, "2020-05-01", "A > B & C", "https://example.org/?a=1&copy=2", "Tahi rua.\n\nToru & whā."),
        ("line 7", None, "2013", None, None, "Rima."),
    ]
    assert not found.rejects


HEADER = """<teiHeader><titleStmt><title>He Pukapuka</title><author><name>Mere</name></author></titleStmt>
<publicationStmt><date>2007</date></publicationStmt><sourceDesc><date when="1897-12"/></sourceDesc></teiHeader>"""


@pytest.mark.parametrize(
    ("opening", "broken", "closing"),
    [
        (
            '<TEI xmlns="http://www.tei-c.org/ns/1.0">',
            "<choice>\n<orig>whā-<lb/>nau</orig> <reg>whānau</reg></choice>",
            "</TEI>",
        ),
        ("<TEI>", 'whā\n<lb break="no"/>nau', "</TEI>"),
        ('<!DOCTYPE TEI.2 SYSTEM "tei2.dtd"><TEI.2>', '<orig reg="wh&amacr;nau">wh&amacr;-<lb/>nau</orig>', "</TEI.2>"),
    ],
)
def test_tei(read, opening, broken, closing):
    body = f"""<text><head>Tahi</head><p>Ka hui<note>He tuhi.</note> te <pb n="2"/><fw>2</fw>{broken}
    <figure><figDesc>A scan</figDesc></figure>i <hi>ko</hi>nei.</p><lg><l>E hine</l>\n<l>e tama</l></lg></text>"""
    [record] = read({"a.xml": opening + HEADER + body + closing}).records
    assert record.text == "Tahi\n\nKa hui te whānau i konei.\n\nE hine\ne tama\n\nHe tuhi."
    assert (record.title, record.author, record.date) == ("He Pukapuka", "Mere", "1897-12")


def test_other_xml(read):
    act = """<act id="A1" year="2005"><title>Te Ture</title><para><label>1</label><text>Ko te <term>awa</term>
    tēnei.</text></para></act>"""
    items = '<posts><post id="1"><date>2020</date><text>Tahi</text></post><post id="2"><text>Rua</text></post></posts>'
    assert [(r.source_id, r.date, r.text) for r in read({"a.xml": act, "b.xml": items}).records] == [
        ("A1", "2005", "Te Ture\n\n1\n\nKo te awa tēnei."),
        ("1", "2020", "Tahi"),
        ("2", None, "Rua"),
    ]


def test_mediawiki(read):
    def page(number, text, space=0):
        revision = f"<revision><timestamp>2016-01-02T03:04:05Z</timestamp><text>{text}</text></revision>"
        return f"<page><title>Te awa</title><ns>{space}</ns><id>{number}</id>{revision}</page>"

    markup = """{{Pouaka|a=b}}[[Kōnae:a.jpg|thumb|He [[pikitia]]]]He '''awa''' a [[Waikato (awa)|Waikato]].
&lt;ref&gt;x&lt;/ref&gt;
== Hītori ==
* Tahi
{|
| ripanga
|}
[[Category:Awa]] [[en:River]]"""
    site = '<siteinfo><base>https://example.org/wiki/Kāinga</base><namespace key="6">Kōnae</namespace></siteinfo>'
    found = read({"a.xml": f"<mediawiki>{site}{page(1, markup)}{page(2, '#REDIRECT [[a]]')}{page(3, 'x', 1)}<pa"})
    [record] = found.records
    assert record.text == "He awa a Waikato.\n\nHītori\n\nTahi"
    assert (record.date, record.url) == ("2016-01-02", "https://example.org/wiki/Te_awa")
    assert found.reasons == ["not an article", "not an article", "damaged file"]


PAGE = """<!DOCTYPE html><html><head><title>Te awa</title><meta name="author" content="Mere"><style>p {}</style></head>
<body><header>Tō mātou pae</header><nav><a href="/">Kāinga</a></nav><div class="page has-sidebar">
<ul><li><a href="/a">Tahi</a><li><a href="/b">Rua</a></ul><h1>Te awa</h1><script>let a</script>
<p>Ka rere te <a href="/awa">awa</a> ki
te mo<b>a</b>na nui o Kiwa.<br>Ka mutu.</p><p hidden>Huna</p><div id="cookie-notice">Pihikete</div></div>
<footer>Mana pupuri</footer></body></html>"""
MAIN = "Te awa\n\nKa rere te awa ki te moana nui o Kiwa.\nKa mutu."


def test_html_gives_its_main_text(read):
    found = read(
        {"a.html": PAGE, "b.html": "<div>Pānui</div><main><header><h1>Tahi</h1></header><pre>a\nb</pre></main>"}
    )
    assert found.texts == [MAIN, "Tahi\n\na\nb"]
    assert (found.records[0].title, found.records[0].author) == ("Te awa", "Mere")


def test_warc(read):
    responses = [
        ("https://example.org/a", 200, "text/html; charset=utf-8", PAGE),
        ("https://example.org/b", 404, "text/html", "<p>Ngaro</p>"),
        ("https://example.org/c", 200, "image/png", b"\0"),
        ("https://example.org/d", 200, "application/pdf", pdf([text_at(72, 700, "Kia ora")])),
    ]
    found = read(
        {"a.warc.gz": b"".join(gzip.compress(warc(item)) for item in responses), "b.warc": warc(responses[0])[:-60]}
    )
    assert [(r.text, r.url, r.date) for r in found.records] == [
        (MAIN, "https://example.org/a", "2020-05-01"),
        ("Kia ora", "https://example.org/d", "2020-05-01"),
    ]
    assert found.reasons == ["no page", "not a text format", "damaged file"]


def test_markdown(read):
    text = "---\ndate: 2020-05\nauthor: 'Mere'\n---\n# Te *awa*\n\nKa [rere](https://example.org) te\nawa ![x](a.png)&amp; te wai.\n\n```\ncode\n```\n- Tahi\n"  # noqa: E501
    [record] = read({"a.md": text}).records
    assert record.text == "Te awa\n\nKa rere te awa & te wai.\n\nTahi"
    assert (record.title, record.author, record.date) == ("Te awa", "Mere", "2020-05")


def test_docx(read):
    body = """<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Wh</w:t></w:r><w:ins><w:r><w:t>ānau</w:t></w:r></w:ins>
    <w:del><w:r><w:delText>x</w:delText></w:r></w:del><w:r><w:br/><w:t>Kai</w:t><w:noBreakHyphen/><w:t>iwi</w:t></w:r></w:p>
    <w:p/><w:tbl><w:tr><w:tc><w:p><w:r><w:t>Rua</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"""  # noqa: E501
    [record] = read({"a.docx": docx(body)}).records
    assert (record.text, record.title) == ("Whānau\nKai-iwi\n\nRua", "He kōrero")


def test_subtitles(read):
    text = (
        "WEBVTT\n\nNOTE x\n\n1\n00:00:01.000 --> 00:00:02.000\n<v Mere>Kia ora\nkoutou\n\n00:03.000 --> 00:04.000\nĀe"
    )
    assert read({"a.vtt": text}).texts == ["Kia ora koutou\nĀe"]


LIBRARY = {
    "AB12.txt": "\ufeffTahi",
    "files/7/Te awa.pdf": pdf([text_at(72, 700, "Rua")]),
    "other.txt": "Toru",
    "zotero.csv": "Key,Publication Year,Author,Title,Url,Rights,File Attachments\n"
    "AB12,2004,Mere,Te reo,https://example.org/1,CC BY,\nCD34,1999,Hēmi,Te awa,,,C:\\Users\\h\\Te awa.pdf\n",
}


@pytest.mark.parametrize(
    "files", [LIBRARY, {"a.zip": zip_of(LIBRARY)}, {"a.tar": tar_of(LIBRARY)}], ids=["folder", "zip", "tar"]
)
def test_a_zotero_export_describes_the_files_beside_it(read, files):
    found = read(files)
    assert [(r.text, r.source_id, r.title, r.author, r.date) for r in found.records] == [
        ("Tahi", "AB12", "Te reo", "Mere", "2004"),
        ("Rua", "CD34", "Te awa", "Hēmi", "1999"),
        ("Toru", None, "other", None, None),
    ]
    assert found.records[0].metadata == {"Rights": "CC BY"} and "Users" not in str(found.records[1])
    assert found.reasons == ["metadata, not text"]


def test_a_glob_finds_the_zotero_export_too(read, write):
    assert [record.author for record in read(write(LIBRARY) / "*.txt").records] == ["Mere", None]


def test_the_examples(read):
    found = read(ROOT / "examples" / "sources")
    assert (len(found.records), found.reasons) == (16, ["damaged record"])


def test_the_format_that_the_docs_add(read, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "formats.md").read_text("utf-8").partition("## Adding a format")[2]
    module, registration = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    (tmp_path / "toolbox.py").write_text(module, "utf-8")
    monkeypatch.setattr(formats, "__path__", [*formats.__path__, str(tmp_path)])
    monkeypatch.setattr(formats, "FORMATS", [*formats.FORMATS, eval(registration, vars(formats))])
    for cached in ("_signatures", "_index"):
        monkeypatch.setattr(formats, cached, getattr(formats, cached).__wrapped__)
    found = read({"a.tbt": "\\ref 1\n\\tx Kia ora.\n\\ft Hello.\n\n\\ref 2\n\\tx Ka pai.\n"})
    del sys.modules["transforms.ingest.formats.toolbox"]
    assert [(record.source_id, record.text) for record in found.records] == [("1", "Kia ora."), ("2", "Ka pai.")]
