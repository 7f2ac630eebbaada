import random
import shutil

import pyarrow.parquet as pq
import pymongo
import pytest

import kohinga
from tests.conftest import free_port
from tests.helpers import by_source_id, contents, maori_text, misread, rows, write_many, write_records
from transforms.storage.snapshots import read_identity, update_identity
from transforms.storage.stores import open_store

rng = random.Random(7)
SECRET, SHARED = f"Ko Hunahuna te ingoa. {maori_text(rng)}", maori_text(rng)


@pytest.fixture
def corpus(tmp_path, small_parts):
    """Two snapshots of two sources."""
    write_records(
        tmp_path / "a/one.jsonl",
        [
            {"id": "secret", "author": "Kaituhi Tā", "date": "1900", "text": SECRET},
            {"id": "secret", "author": "Kaituhi 2", "text": "He kōrero anō tēnei mō te awa."},
            {"id": "shared", "author": "Kaituhi Tā", "date": "1900", "text": SHARED},
            {"id": "empty", "text": ""},
        ],
    )
    write_records(tmp_path / "b/two.jsonl", [{"id": "copy", "author": "Kaituhi 3", "date": "1950", "text": SHARED}])
    (tmp_path / "r.toml").write_text('[[sources]]\npath = "a"\n[[sources]]\npath = "b"\n')
    kohinga.build(tmp_path / "r.toml", tmp_path / "out")
    write_many(tmp_path / "b", 1, 2)
    kohinga.refresh(tmp_path / "out")
    return tmp_path / "out"


def stored_anywhere(corpus, word):
    files = [file for file in corpus.rglob("*") if file.is_file()]
    return any(
        word in str(pq.read_table(file).to_pydict())
        if file.suffix == ".parquet"
        else word.encode() in file.read_bytes()
        for file in files
    )


def id_of(corpus, word):
    return next(row["id"] for row in rows(corpus) if word in row["text"] and row["status"] == "kept")


def test_a_document_goes_with_its_duplicates_from_everywhere_for_good(corpus, tmp_path, mongo_uri, cli):
    write_records(tmp_path / "b/reprint.jsonl", [{"id": "reprint", "text": "Ko Hunahuna " + misread(SECRET[12:], rng)}])
    kohinga.build(tmp_path / "r.toml", corpus, mongo=mongo_uri)
    before, target = {row["id"] for row in rows(corpus)}, id_of(corpus, "Hunahuna")
    assert stored_anywhere(corpus, "Hunahuna")
    shutil.move(tmp_path / "a", tmp_path / "unmounted")

    result = cli("withdraw", corpus, "--id", target, stdin="y\n")
    assert result.status == 0 and "This will remove 2 documents" in result.out
    assert not stored_anywhere(corpus, "unahuna")
    assert len(list((corpus / "snapshots").iterdir())) == 3
    after = {row["id"] for row in rows(corpus)}
    assert after < before and len(before - after) == 2 and f"{target}-1" in after
    with pymongo.MongoClient(mongo_uri) as client:
        assert set(client.get_default_database().documents.distinct("_id")) == after

    shutil.move(tmp_path / "unmounted", tmp_path / "a")
    assert not kohinga.refresh(corpus).is_new
    (tmp_path / "a/one.jsonl").rename(tmp_path / "a/renamed.jsonl")
    assert kohinga.refresh(corpus).withdrawn == 2
    assert not stored_anywhere(corpus, "unahuna")

    with (tmp_path / "r.toml").open("a") as recipe:
        recipe.write(result.out[result.out.index("[withdrawn]") :])
    kohinga.build(tmp_path / "r.toml", tmp_path / "clean")
    assert contents(tmp_path / "clean") == contents(corpus)


def test_an_id_in_a_recipe_takes_reprints_until_it_is_taken_out(corpus, tmp_path):
    write_records(tmp_path / "b/reprint.jsonl", [{"text": "Ko Hunahuna " + misread(SECRET[12:], rng)}])
    plain = (tmp_path / "r.toml").read_text()
    (tmp_path / "r.toml").write_text(f'{plain}[withdrawn]\nids = ["{id_of(corpus, "Hunahuna")}"]')
    assert kohinga.build(tmp_path / "r.toml", tmp_path / "new").withdrawn == 2
    assert not stored_anywhere(tmp_path / "new", "unahuna")
    (tmp_path / "r.toml").write_text(plain)
    assert kohinga.refresh(tmp_path / "new").changes["added"] == 2


@pytest.mark.parametrize("choice", [{"authors": "kaituhi  ta"}, {"sources": "a"}])
def test_other_peoples_copies_stay_and_one_survives(corpus, choice):
    assert by_source_id(corpus)["copy"]["status"] == "duplicate"
    result = kohinga.withdraw(corpus, **choice)
    copy = by_source_id(corpus)["copy"]
    assert (copy["status"], copy["duplicate_of"]) == ("kept", None)
    assert result.copies_left["id"].to_pylist() == [copy["id"]] and copy["id"] in str(result)
    assert all(token["pos"] for token in rows(corpus, "tokens")) and copy["id"] in {
        t["document_id"] for t in rows(corpus, "tokens")
    }
    assert not stored_anywhere(corpus, "Hunahuna")
    assert len(rows(corpus, "rejects")) == ("authors" in choice)
    assert not kohinga.refresh(corpus).is_new


def test_nothing_goes_without_consent_a_match_or_every_server(corpus, cli):
    before = contents(corpus)
    assert [cli("withdraw", corpus, "--source", "a", stdin=answer).status for answer in ("", "n\n")] == [1, 1]
    slip = cli("withdraw", corpus, "--author", "Kaituhi Tāa", "--yes")
    assert slip.status == 2 and "did you mean 'Kaituhi Tā'" in slip.err
    update_identity(open_store(corpus), servers=[f"mongodb://127.0.0.1:{free_port()}/db?serverSelectionTimeoutMS=100"])
    unreachable = cli("withdraw", corpus, "--source", "a", "--yes")
    assert unreachable.status == 1 and "cannot reach" in unreachable.err
    assert contents(corpus) == before and read_identity(open_store(corpus))["withdrawn"] == {}


def test_a_server_no_longer_in_the_recipe_is_purged_too(corpus, tmp_path, mongo_uri):
    kohinga.build(tmp_path / "r.toml", corpus, mongo=mongo_uri)
    kohinga.build(tmp_path / "r.toml", corpus)
    kohinga.withdraw(corpus, sources=["a", "b"])
    with pymongo.MongoClient(mongo_uri) as client:
        assert client.get_default_database().documents.count_documents({}) == len(rows(corpus)) == 0
