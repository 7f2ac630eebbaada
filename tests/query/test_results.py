import csv
import io
import json
import os
import re
import subprocess
import sys

import pyarrow as pa
import pytest

from kohinga.corpus.results import as_csv, as_table


def test_hits_are_aligned_with_source_date_and_link(corpus, cli):
    lines = cli("search", corpus.folder, "otaki").out.splitlines()
    assert {line.index("Ōtaki") for line in lines[1:]} == {lines[0].index("hit")}
    assert re.search(r"attested +letters +2019-07-04 +https://\S*example.org/otaki$", lines[1])


def test_a_search_waits_for_no_heavy_library(corpus, tmp_path):
    for name in ("pandas", "numba", "apache_beam", "matplotlib"):
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('imported {name}')")
    command = [sys.executable, "-m", "kohinga", "search", corpus.folder, "Ootaki"]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (result.returncode, result.stderr) == (0, "3 hits\n")


def test_text_cannot_command_the_terminal():
    table = pa.table({"word": ["\x1b[2J\u202e", "山"], "count": [1, 1000]})
    assert list(as_table(table)) == ["word   count\n", "�[2J�      1\n", "山     1,000\n"]


def test_csv_keeps_macrons_and_has_no_formulas(corpus, cli, tmp_path):
    assert cli("search", corpus.folder, "ngeru", "--context", 30, "--out", tmp_path / "hits.csv").status == 0
    data = (tmp_path / "hits.csv").read_bytes()
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert data.startswith(b"\xef\xbb\xbf")
    assert row["left"] == "'=SUM(A1)"
    assert "kōrero" in row["right"]


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@a", " =1", "\t1", "\r1", "==1", '-"a",\n=b'])
def test_every_opening_of_a_formula_is_text(text):
    written = "".join(as_csv(pa.table({"word": [text], "mi": [-1.5]})))
    assert list(csv.reader(io.StringIO(written, newline="")))[1] == [f"'{text}", "-1.5"]


def test_json_holds_every_row_and_a_table_one_page(corpus, cli):
    assert json.loads(cli("search", corpus.folder, "te", "--json").out) == corpus.search("te").to_pylist()
    assert json.loads(cli("search", corpus.folder, "kāhore", "--json").out) == []
    page = cli("search", corpus.folder, "te")
    assert len(page.out.splitlines()) == 26
    assert page.err.startswith(f"25 of {len(corpus.search('te'))} hits")
