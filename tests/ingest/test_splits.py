import csv
import io
import json
import os
import pickle
import random
import shutil
import subprocess
import sys

import pytest

from schemas.errors import UsageError
from schemas.source import Source
from tests.ingest.made_up import alto
from transforms.ingest import splits
from transforms.ingest.splits import digest_split, plan_splits
from transforms.ingest.survey import survey


def plan(path, exclude=None, **settings):
    return plan_splits(Source(name="a", path=str(path), **settings), exclude)


def digests(path, **settings):
    return [digest_split(split) for split in plan(path, **settings)]


def shrink(monkeypatch):
    for name, size in {
        "SMALLEST_GROUP": 4000,
        "GROUP_SPREAD": 4000,
        "LARGEST_GROUP": 16_000,
        "SPAN_BYTES": 8000,
    }.items():
        monkeypatch.setattr(splits, name, size)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("nope", {}, "no such file or folder"),
        ("*.csv", {}, "no file matches"),
        ("empty", {}, "no file in"),
        ("a.txt", {"format": "hansrd"}, 'did you mean "hansard"'),
    ],
)
def test_mistakes_are_one_line(write, name, settings, message):
    folder = write({"a.txt": "a"})
    (folder / "empty").mkdir()
    with pytest.raises(UsageError, match=message):
        plan(folder / name, **settings)


def test_no_file_is_passed_over_in_silence(read, write):
    folder = write(
        {".git/HEAD": "a", "a.png": b"\x89PNG\0\0\0", "b.py": "pass", "c.txt": "", "d.txt": " \n", "e.csv": "text\n"}
    )
    write({"f.txt": b"\0\1\2", "g.doc": b"\xd0\xcf\x11\xe0\0", "ka\u0304inga/README": "Kia ora"})
    os.mkfifo(folder / "h.txt")
    (folder / "i.txt").symlink_to("gone")
    (folder / "j").symlink_to(folder)
    found = read(folder)
    assert [record.path for record in found.records] == ["kāinga/README"]
    assert [reject.path[0] for reject in found.rejects] == list(".abcdefghij")
    verdicts = {path: verdict for path, _, verdict in survey(Source(name="a", path=str(folder)))}
    assert (verdicts["kāinga/README"], verdicts["a.png"], len(verdicts)) == ("text", "not a text format: .png", 12)
    assert len(digests(folder)) == 1


def test_a_format_in_the_recipe_overrides_the_suffix(read):
    assert read({"a.dat": "text,n\nKia ora,1\n"}, format="csv").texts == ["Kia ora"]


def test_globs_brackets_and_the_output_folder(write):
    folder = write({"a [1]/x/a.txt": "a", "a [1]/b.txt": "b", "a [1]/c.md": "c", "a [1]/out/d.txt": "d"}) / "a [1]"
    for path, expected in [(folder, ["b.txt", "c.md", "x/a.txt"]), (folder / "**/*.txt", ["b.txt", "x/a.txt"])]:
        assert [file.path for split in plan(path, folder / "out") for file in split.files] == expected


def test_a_change_to_one_file_changes_few_splits(write, monkeypatch, tmp_path):
    shrink(monkeypatch)
    folder = write({f"{number:03}.txt": f"kupu {number}" for number in range(400)})
    before = digests(folder)
    assert len(before) > 15
    assert digests(shutil.copytree(folder, tmp_path / "moved")) == before
    write({"100a.txt": "hou", "200.txt": "kupu 2oo"})
    (folder / "300.txt").unlink()
    assert 3 <= len(set(digests(folder)) - set(before)) <= 8
    assert pickle.loads(pickle.dumps(plan(folder))) == plan(folder)


def test_an_issues_pages_stay_with_their_mets_file(write, monkeypatch):
    shrink(monkeypatch)
    folder = write({f"{day}/{name}.xml": alto("kupu " * 200) for day in "ab" for name in ("1", "2", "mets")})
    assert [[file.path[0] for file in split.files] for split in plan(folder)] == [["a"] * 3, ["b"] * 3]


def test_the_digest_follows_a_zotero_row_and_the_recipe(write):
    folder = write({"K1.txt": "a", "z.csv": "Key,Title,Publication Year\nK1,Tahi,2000\n"})
    before = digests(folder / "K1.txt")
    assert digests(folder / "K1.txt", format="markdown") != before
    write({"z.csv": "Key,Title,Publication Year\nK1,Rua,2000\n"})
    assert digests(folder / "K1.txt") != before


def large(suffix, count):
    rng, buffer = random.Random(2), io.StringIO()
    buffer.write("He taitara\r\nid,text\r\n" if suffix == "csv" else "")
    for number in range(count):
        text = "ā" + "".join(rng.choices(["kia ", "ora\n", '"', ",", "\n7,"], k=40))
        if suffix == "csv":
            csv.writer(buffer).writerow([number, text])
            buffer.write(rng.choice(["", "", "", 'x,5" kōpae\r\n', 'x,"tuwhera\r\n', "\r\n"]))
        elif suffix == "jsonl":
            buffer.write(json.dumps({"id": number, "text": text}) + rng.choice(["\n", "\n", "\n{\n"]))
        else:
            buffer.write(f'<doc id="{number}">\n{text}\n</doc>\n')
    return buffer.getvalue()


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "vert"])
def test_a_large_file_is_cut_between_records_and_appending_changes_only_its_end(read, write, monkeypatch, suffix):
    file = write({f"a.{suffix}": large(suffix, 6000)}) / f"a.{suffix}"
    whole = read(file)
    assert {str(number) for number in range(6000)} <= {record.source_id for record in whole.records}
    shrink(monkeypatch)
    before = digests(file)
    assert len(before) > 3
    assert read(file).results == whole.results
    write({file.name: large(suffix, 7000)})
    assert len(set(before) - set(digests(file))) <= 2


def test_local_files_need_neither_beam_nor_other_readers_libraries(write):
    script = (
        "import sys; from schemas.source import Source; from transforms.ingest import reading, splits\n"
        "[split] = splits.plan_splits(Source(name='a', path=sys.argv[1])); assert list(reading.read_split(split))\n"
        "assert not {'apache_beam', 'lxml', 'pyarrow', 'pymongo', 'openpyxl', 'pypdfium2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, write({"a.csv": "text\na", "b.jsonl": "{}"})], check=True)
