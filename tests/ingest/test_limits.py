import bz2
import gzip
import json
import lzma
import random
import zipfile
from dataclasses import astuple
from pathlib import Path

import pyarrow as pa
import pytest

from schemas.records import Record
from schemas.source import Source
from tests.ingest import test_documents, test_publishers
from tests.ingest.made_up import docx, parquet, tar_of, warc, xlsx, zip_of
from transforms.ingest.entry import Entry, Neighbours
from transforms.ingest.limits import MB, RECORD_BYTES
from transforms.ingest.reading import read_entry
from transforms.ingest.streams import byte_blocks, text_of, whole_lines

TABLE = "id,text\n1,tēnā\n2,koe\n".encode()
PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files_and_archives(read, suffix):
    pack = PACKERS[suffix]
    inner = zip_of({"kōrero/b.csv": TABLE, "__MACOSX/._b.csv": "x", f"c.csv.{suffix}": pack(TABLE)})
    found = read(
        {f"a.csv.{suffix}": pack(TABLE[:15]) + pack(TABLE[15:]), f"b.tar.{suffix}": pack(tar_of({"./a.zip": inner}))}
    )
    assert found.texts == ["tēnā", "koe"] * 3
    assert found.records[-1].path == f"b.tar.{suffix}/a.zip/kōrero/b.csv"
    assert found.reasons == ["hidden or system file"]


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_truncated_download_keeps_what_came_before(read, suffix):
    rng = random.Random(1)
    rows = "".join(json.dumps({"text": rng.randbytes(50).hex()}) + "\n" for _ in range(12_000))
    found = read({f"a.jsonl.{suffix}": PACKERS[suffix](rows.encode())[:-20_000]})
    assert len(found.records) > 5000
    assert [(reject.locator, reject.reason[:12]) for reject in found.rejects] == [
        (f"after line {len(found.records)}", "damaged file")
    ]


@pytest.mark.parametrize("damage", [lambda data: data[:1024], lambda data: data[:1024] + b"x" * 512 + data[1536:]])
def test_a_tar_that_breaks_off_says_so(read, damage):
    found = read({"a.tar": damage(tar_of({"a.txt": "tahi", "b.txt": "rua"}))})
    assert (found.texts, found.reasons) == (["tahi"], ["damaged file"])


def test_zip_names_that_are_not_flagged_as_utf8(read):
    assert (
        read({"a.zip": zip_of({"kXXrero.txt": "a"}).replace(b"XX", "ō".encode())}).records[0].path == "a.zip/kōrero.txt"
    )


def test_bombs_are_refused_before_any_of_their_records(read, write):
    bomb = gzip.compress(b'{"text":"a"}\n' * 300_000) * 300
    folder = write({"a.jsonl.gz": bomb, "b.jsonl.gz.gz": gzip.compress(bomb), "d.txt": "pai"})
    with zipfile.ZipFile(folder / "c.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", b"a" * 90 * MB)
        archive.writestr("b.txt", "ora", zipfile.ZIP_BZIP2)
    found = read(folder)
    assert (found.texts, found.reasons) == (["ora", "pai"], ["past the expansion limit"] * 3)


def test_nesting(read):
    archive = zip_of({"a.txt": "a"})
    for _ in range(6):
        archive = zip_of({"a.zip": archive})
    found = read(
        {
            "a.zip": archive,
            "b.xml": "<a>" * 300 + "x" + "</a>" * 300,
            "c.html": "<div>" * 5000 + "x",
            "d.jsonl": '{"text": "a", "b": ' + "[" * 100_000 + "]" * 100_000 + '}\n{"text": "pai"}',
            "e.jsonl": '{"text": "a", "b": ' + "[" * 300 + "]" * 300 + "}",
            "f.json": "[" * 100_000,
        }
    )
    assert (found.texts, found.reasons) == (["pai"], ["past the nesting limit"] * 5 + ["no text"])


def test_xml_resolves_no_external_entity_and_multiplies_none(read, tmp_path):
    (secret := tmp_path / "private.txt").write_text("muna")
    (dtd := tmp_path / "private.dtd").write_text('<!ENTITY e "muna">')
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    found = read(
        {
            "a.xml": f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><a>x &e;</a>',
            "b.xml": f'<!DOCTYPE a SYSTEM "{dtd.as_uri()}"><a>x &e;</a>',
            "c.xml": f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]><a>&e10;</a>',
            "d.xml": '<!DOCTYPE a [<!ENTITY e "ora">]><a>Kia &e;</a>',
        }
    )
    assert (found.texts, found.reasons) == (["Kia ora"], ["damaged file", "damaged file", "past the expansion limit"])


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("a.jsonl", '{{"text": "tahi"}}\n{{"text": "{}"}}\n{{"text": "rua"}}\n'),
        ("a.csv", "id,text\n1,tahi\n2,{}\n3,rua\n"),
        ("a.vert", "<doc>\ntahi\n</doc>\n<doc>\n{}\n</doc>\n<doc>\nrua\n</doc>\n"),
    ],
    ids=["jsonl", "csv", "vertical"],
)
def test_a_record_past_the_size_limit_costs_no_other(read, name, shape):
    found = read({name: shape.format("a" * (RECORD_BYTES + 1))})
    assert (found.texts, found.reasons) == (["tahi", "rua"], ["past the size limit"])


def test_too_many_parts_to_hold(read):
    found = read(
        {
            "a.jsonl": '{"text": "pai"}\n{"text": "a", "b": [' + "[]," * 2_100_000 + "1]}",
            "b.html": "<p>" * 4_100_000,
            "c.md": "*a" * 500_000,
            "d.xml": f"<mediawiki><page><revision><text>{'{{a|' * 9000}</text></revision></page></mediawiki>",
        }
    )
    assert (found.texts, found.reasons) == (["pai"], ["past the size limit"] * 3 + ["past the nesting limit"])


def test_a_very_large_text_file_is_several_documents(read):
    text = ("Ka rere te awa. " * 60 + "\n\n") * 36_000
    found = read({"a.txt": text})
    assert len(found.records) > 8 and "".join(found.texts) == text


def test_a_wrapper_too_large_to_hold_is_still_read(read):
    found = read({"a.json": json.dumps({"n": 1, "documents": [{"text": "a" * MB}] * 70, "end": True})})
    assert (len(found.records), found.rejects) == (70, [])


def test_chunks_may_end_anywhere():
    rng = random.Random(3)
    for _ in range(300):
        text = "".join(rng.choices(["ā", "😀", "a", "\n", "\r\n", " \r "], k=30))
        encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16"])
        data = text.encode(encoding)
        cuts = [0, *sorted(rng.sample(range(1, len(data)), 6)), None]
        blocks = byte_blocks((data[a:b] for a, b in zip(cuts, cuts[1:], strict=False)), utf16=encoding == "utf-16")  # noqa: RUF007
        assert "".join(map(text_of, whole_lines(blocks))) == text.replace("\r\n", "\n").replace("\r", "\n")


def seeds():
    examples = Path(__file__).parents[2] / "examples" / "sources"
    return {file.name: file.read_bytes() for file in sorted(examples.iterdir())} | {
        "a.json": json.dumps(
            {"data": [{"id": "1", "text": "a", "referenced_tweets": [{"type": "x"}]}] * 3}, indent=1
        ).encode(),
        "tweets.js": b'window.YTD.tweets.part0 = [{"tweet": {"id_str": "1", "full_text": "a \\ud83d\\ude00"}}]',
        "a.vert": b'<doc id=1 a="b">\n<p>\nKia\tx\n<g/>\n!\n</p>\n</doc>\n' * 3,
        "a.html": test_documents.PAGE.encode(),
        "b.html": b'<div class="Hansard"><h2>a</h2><p><strong>MERE</strong> (A): b</p><p>c</p></div>',
        "a.tei": f"<TEI>{test_documents.HEADER}<p>a<choice><orig>b</orig><reg>c</reg></choice></p></TEI>".encode(),
        "a.md": b"---\ndate: 2020\n---\n# a\n\n<div>b</div>\n\n    c *d*\n",
        "a.tar": tar_of(test_publishers.ISSUE),
        "a.zip": zip_of({"a.csv": TABLE, "b.txt": "<p>a</p>"}),
        "a.warc": warc(("https://example.org", 200, "text/html", "<p>a</p>")),
        "a.docx": docx("<w:p><w:t>a</w:t></w:p>"),
        "a.xlsx": xlsx([["text"], ["a"]]),
        "a.parquet": parquet([{"text": "a"}]),
    }


PIECES = [
    b'"',
    b"\n",
    b"\r",
    b",",
    b"<",
    b">",
    b"{",
    b"]",
    b"\\ud800",
    b"&#xD800;",
    b"\xff",
    b"\0",
    b"null",
    b"\t",
    b"[]",
]
# The formats whose parsing is ours must never fail in a way that they have not foreseen.
OURS = (".csv", ".jsonl", ".json", ".js", ".vert", ".txt", ".html", ".xml", ".tei", ".md")


def mutated(data, rng):
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        data = data[:at] + rng.choice([*PIECES, data[other : other + 20]]) + data[at + rng.choice([0, 1, 9]) :]
    return data[: rng.randrange(len(data))] if rng.random() < 0.1 else data


@pytest.mark.parametrize(("name", "data"), seeds().items(), ids=list(seeds()))
def test_fuzzed_files_end_as_records_or_rejects(name, data, rounds=60):
    rng = random.Random(name)
    for _ in range(rounds):
        neighbours = Neighbours(Source(name="a", path="a"))
        damaged = mutated(data, rng)
        results = list(read_entry(Entry(name, [damaged], neighbours)))
        results += [result for waiting in set(neighbours.waiting.values()) for result in waiting.finish()]
        assert results, damaged
        for result in results:
            json.dumps(astuple(result), ensure_ascii=False).encode()
            if isinstance(result, Record):
                assert {type(value) for value in (result.text, *result.metadata.values())} == {str}
            elif name.endswith(OURS):
                assert "Error" not in result.reason, damaged
