import json
import shutil
import subprocess
import sys

import duckdb
import pyarrow.parquet as pq
import pytest

import kohinga
from schemas.tables import TABLES
from tests.helpers import EXAMPLES, by_source_id, contents, rows, write_many, write_records
from transforms.ingest import splits


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    out = tmp_path_factory.mktemp("example") / "corpus"
    return out, kohinga.build(EXAMPLES / "recipe.toml", out)


def test_counts_reconcile(example):
    out, summary = example
    statuses = [row["status"] for row in rows(out)]
    assert [statuses.count(name) for name in ("kept", "duplicate", "other_language")] == [
        summary.kept,
        summary.duplicate,
        summary.other_language,
    ]
    assert summary.read == len(statuses) + len(rows(out, "rejects")) == len(statuses) + summary.rejected
    assert min(summary.kept, summary.duplicate, summary.other_language, summary.rejected) > 0
    assert summary.words == sum(token["lang"] is not None for token in rows(out, "tokens"))
    assert {"source": "blog", "locator": "line 2"}.items() <= next(
        r for r in rows(out, "rejects") if r["source"] == "blog"
    ).items()


def test_tables_have_their_schemas_in_every_reader(example):
    for name, schema in TABLES.items():
        table = pq.read_table(example[0] / "current" / name)
        assert [(field.name, str(field.type).partition(" (")[0].rstrip(">")) for field in table.schema] == [
            (field.name, str(field.type).rstrip(">")) for field in schema
        ]
        assert duckdb.sql(f"select count(*) from '{example[0]}/current/{name}/*.parquet'").fetchall() == [(len(table),)]


def test_tokens_are_the_kept_documents_annotated(example):
    documents, tokens = {row["id"]: row for row in rows(example[0])}, rows(example[0], "tokens")
    assert {token["document_id"] for token in tokens} == {
        id_ for id_, row in documents.items() if row["status"] == "kept"
    }
    for token in tokens:
        document = documents[token["document_id"]]
        assert document["text"][token["start"] : token["end"]] == token["form"]
        written = document["text_original"][token["original_start"] : token["original_end"]]
        assert (written == token["form"]) == (token["spelling"] == "attested")
        assert token["pos"] and token["entity"]
        assert all(token[name] == document[name] for name in ("source", "licence", "kaitiaki", "sharing"))
    assert "geographic" in {token["sense"] for token in tokens if token["key"] == "moana"}
    assert {token["entity"] for token in tokens if token["form"] == "Aotearoa"} == {"B-LOC"}


def test_rows_depend_on_neither_place_order_nor_workers(tmp_path, small_parts):
    first, second = write_many(tmp_path / "a/one", 4, 12, seed=1), write_many(tmp_path / "a/two", 3, 12, seed=1)
    kohinga.build([first, second], tmp_path / "serial", workers=1)
    moved = shutil.move(tmp_path / "a", tmp_path / "b")
    summary = kohinga.build(
        [moved / "two", moved / "one"], tmp_path / "parallel", workers=2, beam_options=["--runner=DirectRunner"]
    )
    assert summary.duplicate == 36
    assert contents(tmp_path / "serial") == contents(tmp_path / "parallel")


def test_repeated_ids_stay_apart_however_a_file_is_cut(tmp_path, monkeypatch):
    file = write_records(tmp_path / "in.jsonl", [{"id": "same", "text": f"Ko te rā {n} tēnei."} for n in range(40)])
    kohinga.build(file, tmp_path / "whole", annotate=False)
    for name in ("LARGEST_GROUP", "SPAN_BYTES"):
        monkeypatch.setattr(splits, name, 300)
    kohinga.build(file, tmp_path / "cut", annotate=False)
    assert len({row["id"] for row in rows(tmp_path / "cut")}) == 40
    assert contents(tmp_path / "whole") == contents(tmp_path / "cut")


def test_no_annotation_and_double_vowel_output(tmp_path):
    write_records(tmp_path / "in.jsonl", [{"id": "a", "text": "Ko nga whānau o te moana."}])
    (tmp_path / "r.toml").write_text(
        '[[sources]]\npath = "in.jsonl"\n[output]\nspelling = "double-vowel"\nfolder = "out"'
    )
    kohinga.build(tmp_path / "r.toml", annotate=False)
    document, tokens = by_source_id(tmp_path / "out")["a"], rows(tmp_path / "out", "tokens")
    assert document["text"] == "Ko ngaa whaanau o te moana."
    assert [document["text"][token["start"] : token["end"]] for token in tokens] == [token["form"] for token in tokens]
    assert [(token["key"], token["spelling"]) for token in tokens[1:3]] == [
        ("nga", "predicted"),
        ("whanau", "converted"),
    ]
    assert {token[name] for token in tokens for name in ("pos", "entity", "sense")} == {None}


def test_a_corpus_with_nothing_kept_still_has_every_table(tmp_path):
    kohinga.build(write_records(tmp_path / "in.jsonl", [{"text": "The river runs to the sea."}]), tmp_path / "out")
    assert [len(table) for table in contents(tmp_path / "out").values()] == [1, 0, 0]


def test_the_manifest_names_inputs_and_models(example):
    manifest = json.loads((example[0] / "current/manifest.json").read_text("utf-8"))
    assert list(manifest["models"]) == ["language", "macrons", "1:pos", "2:ner", "3:senses"]
    assert {entry["source"] for entry in manifest["inputs"]} == {
        source["name"] for source in manifest["recipe"]["sources"]
    }


def test_stages_in_a_users_own_pipeline(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "own_pipeline.py", EXAMPLES / "sources", tmp_path / "nouns"], check=True)
    counts = dict(line.split("\t") for line in (tmp_path / "nouns.tsv").read_text("utf-8").splitlines())
    assert int(counts["awa"]) >= 3 and "ngā" not in counts
