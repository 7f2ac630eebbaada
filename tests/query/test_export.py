import json
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from lxml import etree

from kohinga.corpus.export.batches import paper_form

TARGETS = [("conllu", "x"), ("vertical", "x"), ("text", "x.txt"), ("text", "x"), ("jsonl", "x"), ("parquet", "x")]
SECRETS = ["taniwha", "papers", "kaitihau", "hoa_tauira", "Wāhi Tauira", "98765432100", "pikitia", "hunter2", "someone"]


def everything_in(out):
    """Names and contents. Parquet is read as dictionaries, so that a word in one with no row shows too."""
    found = []
    for file in out.rglob("*.*") if out.is_dir() else [out]:
        if file.suffix == ".parquet":
            table = pq.read_table(file, read_dictionary=pq.read_schema(file).names)
            chunks = (chunk for column in table.columns for chunk in column.chunks)
            found += [str(getattr(chunk, "dictionary", chunk).to_pylist()) for chunk in chunks]
        else:
            found += [file.name, file.read_text()]
    return "\n".join(found)


@pytest.mark.parametrize(("format", "name"), TARGETS)
def test_a_public_export_leaks_nothing(corpus, tmp_path, format, name):
    text = "standard" if format in ("conllu", "vertical", "parquet") else "original"
    totals = corpus.export(tmp_path / name, format, public=True, text=text).to_pylist()
    written = everything_in(tmp_path / name)
    assert [(row["source"], row["documents"], row["withheld"]) for row in totals] == [
        ("letters", 4, 0),
        ("posts", 2, 1),
    ]
    assert "Mōrena" in written
    assert "kēkē" in written
    assert [secret for secret in [*SECRETS, "-file.jsonl", str(Path(corpus.folder).parent)] if secret in written] == []


def test_those_secrets_are_in_the_corpus(corpus, tmp_path):
    corpus.export(tmp_path / "all", "parquet")
    written = everything_in(tmp_path / "all")
    assert [secret for secret in SECRETS if secret not in written] == []
    assert "not a public export" in written


def test_public_keeps_credit_and_hides_private_copies(corpus, tmp_path):
    corpus.export(tmp_path / "x", "parquet", public=True)
    documents, tokens = (pq.read_table(tmp_path / "x" / name).to_pylist() for name in ("documents", "tokens"))
    letter = next(row for row in documents if row["source_id"] == "otaki")
    assert (letter["author"], letter["url"]) == ("Kaituhi Tahi", "https://example.org/otaki")
    assert (letter["licence"], letter["metadata"]) == ("CC BY 4.0", [("series", "Ngā reta")])
    assert not {"cluster_size", "duplicate_of", "similarity", "path"} & letter.keys()
    texts = {row["id"]: row["text"] for row in documents}
    assert all(texts[token["document_id"]][token["start"] : token["end"]] == token["form"] for token in tokens)
    assert {token["original_end"] for token in tokens if token["source"] == "posts"} == {None}
    assert r"| CC BY 4.0 | Te Rōpū \| \<script\>" in (tmp_path / "x/README.md").read_text()


def test_public_refuses_a_private_source(corpus, tiny, cli, tmp_path):
    for arguments in ([tiny.folder], [corpus.folder, "--source", "papers"]):
        result = cli("export", *arguments, "--public", "--out", tmp_path / "x.jsonl")
        assert result.status == 2
        assert 'sharing = "open"' in result.err
    assert not list(tmp_path.iterdir())


def test_an_earlier_export_is_neither_mixed_in_nor_lost(corpus, cli, tmp_path):
    (tmp_path / "old.txt").write_text("huna")
    assert cli("export", corpus.folder, "--format", "text", "--public", "--out", tmp_path).status == 2
    assert cli("export", corpus.folder, "--since", "2900", "--out", tmp_path / "old.txt").status == 2
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("old.txt", "huna")]


def test_conllu_passes_the_ud_validator(corpus, documents, tmp_path):
    corpus.export(file := tmp_path / "x.conllu")
    validator = shutil.which("udvalidate", path=Path(sys.executable).parent)
    result = subprocess.run([validator, "--lang", "ud", "--level", "1", file], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    lines = file.read_text().splitlines()
    forms = [line.split("\t")[1] for line in lines if line[:1].isdigit()]
    assert forms == [token["form"] for document in documents for token in document["tokens"]]
    ids = [line for line in lines if line.startswith("# sent_id")]
    assert len(set(ids)) == len(ids) == lines.count("")
    assert "# text = He keke reka tā mātou kai, ā, he mamae tōku kēkē." in lines
    assert sum("Ōtaki" in line and "Spelling=predicted" in line for line in lines) == 1


def test_vertical_is_well_formed(corpus, documents, cli):
    root = etree.fromstring(f"<all>{cli('export', corpus.folder, '--format', 'vertical').out}</all>")
    assert [doc.get("id") for doc in root] == [document["id"] for document in documents]
    assert [len(paragraph) for paragraph in root[0]] == [2, 1]
    lines = [line.split("\t") for line in "".join(root.itertext()).split("\n") if line]
    tokens = [token for document in documents for token in document["tokens"]]
    assert [line[:4] for line in lines] == [
        [token[name] for name in ("form", "key", "lemma", "pos")] for token in tokens
    ]


def test_text_and_json_lines_hold_each_kept_document_once(corpus, documents, tmp_path):
    corpus.export(tmp_path / "texts", "text")
    corpus.export(tmp_path / "x.jsonl")
    expected = {document["id"]: document["text"] for document in documents}
    assert {file.stem.split("_")[-1]: file.read_text()[:-1] for file in tmp_path.glob("texts/*.txt")} == expected
    rows = [json.loads(line) for line in (tmp_path / "x.jsonl").read_text().splitlines()]
    assert [(row["id"], row["text"]) for row in rows] == list(expected.items())
    assert rows[0]["metadata"]["series"] == "Ngā reta"


def test_the_paper_form(corpus, cli):
    texts = pa.chunked_array([["“Tēnā koe, <user>!” Te Whanganui-a-Tara 1840 山.\n\nW'are ŌTAKI…"]])
    assert paper_form(texts).to_pylist() == ["tena koe te whanganui a tara 1840\n\nware otaki"]
    result = cli("export", corpus.folder, "--format", "text", "--text", "paper", "--source", "letters")
    assert result.out.startswith("i haere matou ki otaki i tenei ra he keke reka")
