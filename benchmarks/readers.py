"""Each reader beside the bare library under it; many small files; and one very large file.

python -m benchmarks.readers DATA [--gigabytes 1.5] [--build]

DATA holds maori/hansard, whose speeches fill the files.
"""

import argparse
import bz2
import csv
import gzip
import io
import sys
import tempfile
import time
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from html import escape
from itertools import cycle, islice
from pathlib import Path

import orjson

from benchmarks.measure import best_seconds, print_table, run_command
from schemas.records import Record
from schemas.source import Source
from transforms.ingest.reading import read_split
from transforms.ingest.splits import Split, digest_split, plan_splits

SMALL, LARGE = 20, 5000  # Speeches in a file.


def speeches(data: Path) -> list[str]:
    with open(data / "maori/hansard/hansardreomāori.csv", encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file) if len(row["text"]) > 100]


def rows(texts: Iterable[str]) -> list[dict[str, str]]:
    return [{"id": f"d{n}", "date": f"{1900 + n % 99}-03-04", "text": text} for n, text in enumerate(texts)]


def jsonl(items: Iterable[object]) -> bytes:
    return b"".join(orjson.dumps(item) + b"\n" for item in items)


def delimited(texts: list[str]) -> bytes:
    csv.writer(buffer := io.StringIO()).writerows([["id", "date", "text"], *(row.values() for row in rows(texts))])
    return buffer.getvalue().encode()


def vertical(texts: list[str]) -> bytes:
    tokens = ("".join(f"{word}\t{word.lower()}\tX\n" for word in escape(text, False).split()) for text in texts)
    return "".join(f'<doc id="d{n}">\n<p>\n{body}</p>\n</doc>\n' for n, body in enumerate(tokens)).encode()


def tagged(texts: list[str], whole: str, each: str = "<p>{}</p>\n") -> bytes:
    return whole.format("".join(each.format(escape(text)) for text in texts)).encode()


def cases() -> Iterator[tuple[str, str, Callable[[list[str]], bytes], Callable[[Path], object]]]:
    """A file's name, the library, how to write it, and the least that gets its text out of the library."""
    import openpyxl
    import pyarrow.parquet as pq
    import pypdfium2
    from lxml import etree
    from markdown_it import MarkdownIt
    from warcio.archiveiterator import ArchiveIterator

    from tests.ingest import made_up

    def drain(items: Iterable[object]) -> None:
        deque(items, 0)

    def json_lines(file: Path, opener: Callable = open) -> None:
        with opener(file, "rb") as lines:
            drain(map(orjson.loads, lines))

    def csv_rows(file: Path) -> None:
        with open(file, encoding="utf-8", newline="") as lines:
            drain(csv.reader(lines))

    def split_lines(file: Path) -> None:
        with open(file, encoding="utf-8") as lines:
            drain(line.split("\t") for line in lines)

    def xml_text(file: object, parser: object = None) -> str:
        return "".join(etree.parse(file, parser).getroot().itertext())

    def responses(file: Path) -> None:
        with open(file, "rb") as stream:
            drain(xml_text(item.content_stream(), html) for item in ArchiveIterator(stream))

    def tweet(row: dict[str, str]) -> object:
        user = {"id_str": "1", "screen_name": "tauira", "followers_count": 5}
        return {
            "created_at": "Wed Oct 10 20:19:24 +0000 2018",
            "id_str": row["id"],
            "full_text": row["text"],
            "user": user,
        }

    def page(texts: list[str]) -> bytes:
        return tagged(texts, "<html><body><nav><a href='/'>Kāinga</a></nav><main>{}</main></body></html>")

    def printed(text: str) -> list[str]:
        words = text.encode("ascii", "ignore").decode().replace("\\", "").split()
        return [" ".join(words[at : at + 12]) for at in range(0, len(words), 12)]

    def pdf(texts: list[str]) -> bytes:
        lines = [line for text in texts[:1000] for line in printed(text)]
        return made_up.pdf([made_up.lines_at(72, 780, lines[at : at + 50]) for at in range(0, len(lines), 50)])

    def pdf_text(file: Path) -> None:
        with pypdfium2.PdfDocument(file) as document:
            drain(page.get_textpage().get_text_range() for page in document)

    def alto(texts: list[str]) -> bytes:
        return made_up.alto(*("\n".join(printed(escape(text).replace("=", ""))) for text in texts[:500])).encode()

    def alto_words(file: Path) -> str:
        return " ".join([word.get("CONTENT") for word in etree.parse(file).iter("String")])

    def wiki(file: Path) -> None:
        import mwparserfromhell

        drain(mwparserfromhell.parse(text.text).strip_code() for _, text in etree.iterparse(file, tag="{*}text"))

    article = "<page><title>A</title><ns>0</ns><id>1</id><revision><text>[[Awa]] {}</text></revision></page>\n"
    html, markdown = etree.HTMLParser(encoding="utf-8"), MarkdownIt()
    yield "a.jsonl", "orjson", lambda texts: jsonl(rows(texts)), json_lines
    yield (
        "a.jsonl.gz",
        "gzip, orjson",
        lambda texts: gzip.compress(jsonl(rows(texts))),
        lambda file: json_lines(file, gzip.open),
    )
    yield (
        "a.jsonl.bz2",
        "bz2, orjson",
        lambda texts: bz2.compress(jsonl(rows(texts))),
        lambda file: json_lines(file, bz2.open),
    )
    yield "a.json", "orjson", lambda texts: orjson.dumps(rows(texts)), lambda file: orjson.loads(file.read_bytes())
    yield "tweets.jsonl", "orjson", lambda texts: jsonl(map(tweet, rows(texts))), json_lines
    yield "a.csv", "csv", delimited, csv_rows
    yield (
        "a.xlsx",
        "openpyxl",
        lambda texts: made_up.xlsx([["id", "date", "text"], *([*row.values()] for row in rows(texts))]),
        lambda file: drain(openpyxl.load_workbook(file, read_only=True).active.values),
    )
    yield (
        "a.parquet",
        "pyarrow",
        lambda texts: made_up.parquet(rows(texts)),
        lambda file: pq.read_table(file, use_threads=False).to_pylist(),
    )
    yield "a.txt", "read_text", lambda texts: "\n\n".join(texts).encode(), lambda file: file.read_text("utf-8")
    yield "a.vert", "str.split", vertical, split_lines
    yield (
        "a.md",
        "markdown-it",
        lambda texts: "\n\n".join(texts[:1000]).encode(),
        lambda file: markdown.parse(file.read_text("utf-8")),
    )
    yield "a.html", "lxml", page, lambda file: xml_text(file, html)
    yield "a.xml", "lxml", lambda texts: tagged(texts, "<book>{}</book>"), xml_text
    yield "a.tei", "lxml", lambda texts: tagged(texts, "<TEI><text>{}</text></TEI>"), xml_text
    yield "alto.xml", "lxml", alto, alto_words
    yield (
        "wiki.xml",
        "lxml, mwparserfromhell",
        lambda texts: tagged(texts[:1000], "<mediawiki>{}</mediawiki>", article),
        wiki,
    )
    yield (
        "a.docx",
        "zipfile, lxml",
        lambda texts: made_up.docx(tagged(texts, "{}", "<w:p><w:r><w:t>{}</w:t></w:r></w:p>").decode()),
        lambda file: xml_text(io.BytesIO(zipfile.ZipFile(file).read("word/document.xml"))),
    )
    yield (
        "a.warc",
        "warcio, lxml",
        lambda texts: made_up.warc(
            *(("https://example.org", 200, "text/html", page(texts[at : at + 20])) for at in range(0, len(texts), 20))
        ),
        responses,
    )
    yield "a.pdf", "pypdfium2", pdf, pdf_text


def plan(path: Path) -> list[Split]:
    return plan_splits(Source(name="a", path=str(path)))


def read_all(splits: list[Split]) -> None:
    for split in splits:
        deque(read_split(split), 0)


def speed_ratio(file: Path, bare: Callable[[Path], object]) -> float:
    splits = plan(file)
    assert {type(result) for split in splits for result in read_split(split)} == {Record}, file
    count = max(1, int(0.03 / best_seconds(lambda: read_all(splits), 1)))
    theirs = best_seconds(lambda: [bare(file) for _ in range(count)], 5)
    return theirs / best_seconds(lambda: [read_all(splits) for _ in range(count)], 5)


def compare_readers(texts: list[str], folder: Path) -> None:
    table = []
    for name, library, write, bare in cases():
        ratios = []
        for count in (SMALL, LARGE):
            size = (folder / name).write_bytes(write(list(islice(cycle(texts), count))))
            ratios += [f"{size / 1000:,.0f}", f"{speed_ratio(folder / name, bare):.2f}"]
        table.append([name, library, *ratios])
    print_table(["File", "Bare library", "Small, kB", "Speed ÷ bare", "Large, kB", "Speed ÷ bare"], table)


def work(split: Split) -> float:
    start = time.process_time()
    digest_split(split)
    read_all([split])
    return time.process_time() - start


def compare_small_files(texts: list[str], folder: Path, build: bool) -> None:
    # Two speeches to a file, so that few files are duplicates of each other.
    documents = [f"{texts[n % len(texts)]}\n\n{texts[n * n // 7 % len(texts)]}" for n in range(20_000)]
    for name in ("many", "one"):
        (folder / name).mkdir()
    for number, text in enumerate(documents):
        (folder / "many" / f"{number}.txt").write_text(text, "utf-8")
    (folder / "one" / "all.jsonl").write_bytes(jsonl({"text": text} for text in documents))
    ways = {"plan, digest and read": lambda name: best_seconds(lambda: list(map(work, plan(folder / name))))}
    if build:
        command = [sys.executable, "-m", "kohinga", "build", "--workers", 2]
        ways["kohinga build"] = lambda name: (
            run_command([*command, folder / name, "--out", folder / f"{name}.out"]).seconds
        )
    times = [(way, seconds("many"), seconds("one")) for way, seconds in ways.items()]
    table = [[way, f"{many:.2f}", f"{one:.2f}", f"{one / many:.2f}"] for way, many, one in times]
    print_table(["Work", "20,000 files, s", "One file, s", "Speed ÷ one file"], table)


def stream(file: Path) -> None:
    """Runs in a process of its own, so that its memory can be measured."""
    start = time.perf_counter()
    splits = plan(file)
    planned = time.perf_counter()
    with ProcessPoolExecutor(2) as pool:
        busy = sum(pool.map(work, splits))
    print(len(splits), f"{planned - start:.1f}", f"{busy / (time.perf_counter() - planned):.2f}")


def stream_large_files(texts: list[str], folder: Path, gigabytes: float) -> None:
    table = []
    for name, part in [("a.jsonl", jsonl(rows(texts))), ("a.csv", delimited(texts)), ("a.vert", vertical(texts))]:
        with open(folder / name, "wb") as file:
            file.writelines([part] * round(gigabytes * 1e9 / len(part)))
        run = run_command([sys.executable, "-m", "benchmarks.readers", folder / name, "--stream"])
        table.append([name, *run.output.split(), f"{run.seconds:.1f}", f"{run.peak_gb:.2f}"])
        (folder / name).unlink()
    print_table([f"{gigabytes} GB file", "Splits", "Planning, s", "Workers busy, of 2", "In all, s", "Peak GB"], table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--gigabytes", type=float, default=1.5, help="the size of the very large files")
    parser.add_argument("--build", action="store_true", help="also time whole builds of the small files")
    parser.add_argument("--stream", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.stream:
        return stream(options.data)
    texts = speeches(options.data)
    with tempfile.TemporaryDirectory() as folder:
        compare_readers(texts, Path(folder))
        compare_small_files(texts, Path(folder), options.build)
        stream_large_files(texts, Path(folder), options.gigabytes)


if __name__ == "__main__":
    main()
