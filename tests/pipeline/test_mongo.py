import json
import os
import random
import subprocess
import sys

import pymongo
import pytest

import kohinga
from tests.conftest import free_port, running_mongod
from tests.helpers import EXAMPLES, maori_text, rows, write_many, write_records
from transforms.sinks import mongo
from transforms.storage.mongo_address import without_secrets


@pytest.fixture
def database(mongo_uri):
    with pymongo.MongoClient(mongo_uri) as client:
        yield client.get_default_database()


def stored_tokens(corpus, id_):
    left_out = ("document_id", "source", "licence", "kaitiaki", "sharing")
    own = [token for token in rows(corpus, "tokens") if token["document_id"] == id_]
    kept = [
        {name: value for name, value in token.items() if value is not None and name not in left_out} for token in own
    ]
    return [pytest.approx(token, abs=1e-4) for token in kept]


def test_documents_match_the_tables_and_a_second_run_adds_nothing(tmp_path, mongo_uri, database):
    kohinga.build(EXAMPLES / "recipe.toml", tmp_path / "out", mongo=mongo_uri)
    held = {document["_id"]: document for document in database.documents.find()}
    for row in rows(tmp_path / "out"):
        document = held[row["id"]]
        assert {name: document[name] for name in row} == row | {"metadata": dict(row["metadata"])}
        assert document.get("tokens", []) == stored_tokens(tmp_path / "out", row["id"])
    assert database.documents.count_documents({"tokens": {"$elemMatch": {"key": "moana", "sense": "geographic"}}})
    assert {"source_1", "date_1", "status_1", "tokens.key_1"} <= set(database.documents.index_information())
    kohinga.build(EXAMPLES / "recipe.toml", tmp_path / "out", mongo=mongo_uri)
    assert {document["_id"]: document for document in database.documents.find()} == held
    kohinga.build(EXAMPLES / "recipe.toml", tmp_path / "elsewhere", mongo=mongo_uri)
    assert database.documents.count_documents({}) == len(held)


def test_the_server_follows_the_snapshot_and_nothing_else_is_touched(tmp_path, mongo_uri, database):
    database.documents.insert_one({"_id": "theirs", "source": "in"})
    kohinga.build(
        write_many(tmp_path / "second", 1, 2, seed=5), tmp_path / "second-out", mongo=mongo_uri, annotate=False
    )
    records = [{"id": str(n), "text": maori_text(random.Random(n)), "$a.b": "$x"} for n in range(3)]
    kohinga.build(
        write_records(tmp_path / "in/a.jsonl", records).parent, tmp_path / "out", mongo=mongo_uri, annotate=False
    )
    database.documents.update_many({}, {"$set": {"untouched": True}})
    write_records(tmp_path / "in/a.jsonl", [records[0], {"id": "1", "text": "He kōrero hou tēnei."}])
    kohinga.refresh(tmp_path / "out")
    ours = {
        d["source_id"]: (d["text"], "untouched" in d)
        for d in database.documents.find({"source": "in", "source_id": {"$exists": True}})
    }
    assert ours == {"0": (records[0]["text"], True), "1": ("He kōrero hou tēnei.", False)}
    assert database.documents.count_documents({}) == 5
    database.documents.drop()
    kohinga.refresh(tmp_path / "out")
    assert database.documents.count_documents({}) == 2


def test_a_book_over_16_mb_is_stored_whole(tmp_path, mongo_uri, database):
    text = maori_text(random.Random(0), 7000)
    write_records(tmp_path / "in/a.jsonl", [{"id": "book", "text": text, "notes": "x" * 200_000}])
    kohinga.build(tmp_path / "in", tmp_path / "out", mongo=mongo_uri, annotate=False)
    head, parts = database.documents.find_one(), list(database.document_parts.find().sort("part"))
    assert head["parts"] == len(parts) > 1
    assert "".join(part["text"] for part in parts) == "".join(part["text_original"] for part in parts) == text
    assert "".join(token["form"] for part in parts for token in part["tokens"]) == text.replace(" ", "")
    assert json.loads("".join(part["overflow"] for part in parts)) == {"metadata": {"notes": "x" * 200_000}}
    write_records(tmp_path / "in/a.jsonl", [{"id": "book", "text": "He pukapuka poto tēnei."}])
    kohinga.refresh(tmp_path / "out")
    assert database.document_parts.count_documents({}) == 0 and "parts" not in database.documents.find_one()


def test_an_unreachable_server_fails_first_and_shows_no_password(tmp_path, cli):
    address = f"mongodb://kai:huna-rawa@127.0.0.1:{free_port()}/db?serverSelectionTimeoutMS=100"
    result = cli("build", EXAMPLES / "sources", "--out", tmp_path / "out", "--mongo", address)
    assert result.status == 1 and "cannot reach" in result.err and "huna" not in result.err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "address", ["mongodb://kai:hu@na/x@127.0.0.1/db", "mongo://kai:huna@127.0.0.1", "mongodb://kai:huna@127.0.0.1:x"]
)
def test_a_malformed_address_shows_no_password(tmp_path, cli, address):
    result = cli("build", EXAMPLES / "sources", "--out", tmp_path / "out", "--mongo", address)
    assert result.status == 2 and "kai:" not in result.err and "na/x" not in result.err


def test_secret_options_are_dropped():
    assert without_secrets("mongodb://u:p@h/d?tlsCertificateKeyFilePassword=s&tls=true") == "mongodb://u@h/d?tls=true"


def test_a_password_is_never_stored_and_a_lost_server_is_caught_up(tmp_path, monkeypatch, small_parts):
    port, out = free_port(), tmp_path / "out"
    address = f"mongodb://kai:huna-rawa@127.0.0.1:{port}/db?serverSelectionTimeoutMS=1500"
    with running_mongod(tmp_path / "db", port, "--auth") as server:
        with pymongo.MongoClient("127.0.0.1", port) as client:
            client.admin.command("createUser", "kai", pwd="huna-rawa", roles=["root"])
        address += "&authSource=admin"
        copy_part = mongo.copy_part
        with monkeypatch.context() as patch, pytest.raises(kohinga.KohingaError, match="cannot reach"):
            patch.setattr(mongo, "copy_part", lambda *task: (copy_part(*task), server.terminate(), server.wait())[0])
            kohinga.build(write_many(tmp_path / "in", 3, 4), out, mongo=address, annotate=False)
    assert not any(b"huna" in file.read_bytes() for file in out.rglob("*") if file.is_file())
    with running_mongod(tmp_path / "db", port, "--auth"), pymongo.MongoClient(address) as client:
        assert 0 < client.db.documents.count_documents({}) < 12
        refresh = [sys.executable, "-m", "kohinga", "refresh", out, "--workers", "2"]
        refused = subprocess.run(refresh, capture_output=True, text=True)
        assert refused.returncode == 1 and "KOHINGA_MONGO_URI" in refused.stderr
        subprocess.run(refresh, env=os.environ | {"KOHINGA_MONGO_URI": address}, check=True)
        assert client.db.documents.count_documents({}) == 12
