import csv
import http.client
import io
import subprocess
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from lxml import html

from kohinga.corpus.explore import make_app
from tests.conftest import require_program


@pytest.fixture(scope="module")
def report(corpus, tmp_path_factory):
    return corpus.report(tmp_path_factory.mktemp("report") / "report.html")


@pytest.fixture(scope="module")
def address(corpus):
    command = [sys.executable, "-m", "kohinga", "explore", corpus.folder, "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[2]
            assert {own.laddr.ip for own in server.net_connections()} == {"127.0.0.1"}
            yield url
        finally:
            server.kill()


def section(report, title):
    rows = html.parse(report).xpath("//section[h2=$title]//tbody/tr", title=title)
    return [[cell.text_content() for cell in row] for row in rows]


def test_the_report_adds_up(corpus, documents, report):
    words = [token for document in documents for token in document["tokens"] if token["lang"]]
    totals = (len(words), len({word["key"] for word in words}), sum(word["boilerplate"] for word in words))
    assert section(report, "Size")[-1] == ["The whole corpus", *(f"{total:,}" for total in totals)]
    assert ["papers", "20", "18", "0"] in section(report, "Size")
    assert ["letters", "6", "4", "0", "1", "1"] in section(report, "Where every record went")
    assert section(report, "Rejects by reason") == [["no text", "1", "letters"]]
    senses = sum(int(cell) for row in section(report, "Geographic senses by decade") for cell in row[1:])
    assert senses == sum(word["sense"] is not None and not word["boilerplate"] for word in words)
    assert ["papers", "not stated", "not stated", "private"] in section(report, "Licences and kaitiaki")


def test_the_report_quotes_no_private_source_and_needs_no_other_file(corpus, report):
    openings = {row[1]: row[-1] for row in section(report, "The largest duplicate clusters")}
    assert openings["papers"] == "(private)"
    assert openings["letters"].startswith("Tēnā koutou")
    assert corpus.folder not in report.read_text()
    page = html.parse(report)
    assert not page.xpath("//script")
    assert {link[:5] for link in page.xpath("//@src | //@href")} == {"data:"}


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("127.0.0.1", 200), ("example.org", 400), ("localhost.example.org", 400)],
)
def test_foreign_hosts_are_refused(address, host, status):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request("GET", "/download?q=taniwha", headers={"Host": host})
    response = connection.getresponse()
    assert (response.status, b"huna" in response.read()) == (status, status == 200)
    connection.close()


def test_another_site_cannot_load_a_query(corpus):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}
    assert make_app(corpus).test_client().get("/?q=te", headers=headers).status_code == 403


def test_a_port_in_use_is_explained(corpus, address, cli):
    result = cli("explore", corpus.folder, "--port", urlsplit(address).port)
    assert result.status == 1
    assert "--port" in result.err


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("/", 200, "Try"),
        ("/?q=te&page=2&sort=left&sample=60", 200, "10 of"),
        ("/?view=frequencies&n=2&by=decade", 200, "dispersion"),
        ("/?view=keywords&source=papers", 200, "taniwha"),
        ("/?view=collocates&q=keke&window=1", 200, "reka"),
        ("/?q=[pos", 400, "at character 5"),
        ("/?q=te&sample=many", 400, "whole number"),
        ("/?q=te&page=0", 400, "at least 1"),
        ("/?view=<b>", 400, "&lt;b&gt;"),
        ("/document?id=none", 400, "no kept document"),
    ],
)
def test_views(corpus, path, status, text):
    response = make_app(corpus).test_client().get(path)
    assert response.status_code == status
    assert text in response.text


def test_the_side_by_side_view_holds_both_texts_whole(corpus, documents):
    client = make_app(corpus).test_client()
    for document in documents[:12]:
        page = html.fromstring(client.get(f"/document?id={document['id']}&start=0&end=9").text)
        for side, column in (("written", "text_original"), ("standard", "text")):
            assert " ".join(cell.text_content() for cell in page.find_class(side)).split() == document[column].split()


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=require_program("chromium"), args=quiet)
        # With the page's own policy off, only escaping stands between a document and the browser.
        yield browser.new_page(viewport={"width": 375, "height": 700}, bypass_csp=True)
        browser.close()


def check_page(page):
    assert page.title() != "run"
    assert page.locator("script, a[href^=javascript]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


@pytest.mark.slow
def test_the_report_in_a_browser(page, report):
    page.context.set_offline(True)
    page.goto(report.as_uri())
    check_page(page)
    assert page.locator("img").count() == 8
    assert "<script>" in page.inner_text("section:last-of-type")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    assert page.evaluate("[...document.querySelectorAll('.scroll')].every(box => box.scrollWidth <= box.clientWidth)")


@pytest.mark.slow
def test_exploring_in_a_browser(page, address):
    page.goto(address)
    page.get_by_label("Query").fill("Ootaki|ngeru")
    page.get_by_label("Source").select_option("letters")
    page.get_by_role("button").click()
    page.wait_for_url("**q=Ootaki**")
    assert page.locator("td.hit").all_inner_texts() == ["Ōtaki", "Ōtaki", "Ōtaki", "ngeru"]
    assert page.locator("td.hit .predicted").count() == page.locator("img").count() == 1
    check_page(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))) == 4
    page.locator("td.hit a").nth(1).click()
    page.wait_for_url("**/document**")
    assert page.locator("mark").all_inner_texts() == ["Ootaki", "Ōtaki"]
    page.go_back()
    page.get_by_role("link", name="ngeru").click()
    page.wait_for_url("**/document**")
    assert "<script>" in page.inner_text("td.written")
    check_page(page)
