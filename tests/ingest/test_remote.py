import gzip
import io

import pymongo
import pytest

from schemas.errors import KohingaError, UsageError
from schemas.source import Source
from tests.conftest import free_port
from tests.ingest.made_up import parquet, zip_of
from transforms.ingest import files, mongo, splits
from transforms.ingest.splits import digest_split, plan_splits


@pytest.fixture(scope="module")
def bucket():
    """An object store in memory, as `memory://`, behind Beam's own listing and matching."""
    from apache_beam.io.filesystem import FileMetadata, FileSystem

    objects = {}

    class Memory(FileSystem):
        @classmethod
        def scheme(cls):
            return "memory"

        def has_dirs(self):
            return False

        def exists(self, path):
            return path in objects

        def metadata(self, path):
            return FileMetadata(path, len(objects[path]))

        def _list(self, prefix):
            return [self.metadata(path) for path in objects if path.startswith(prefix)]

        def open(self, path, mime_type=None, compression_type=None):
            assert compression_type == "uncompressed"
            return io.BytesIO(objects[path])

    Memory.__abstractmethods__ = frozenset()
    yield objects
    Memory.scheme = classmethod(lambda cls: "finished")


def test_a_file_system_of_beams(read, bucket, monkeypatch):
    monkeypatch.setattr(splits, "LARGEST_GROUP", 10_000)
    monkeypatch.setattr(splits, "SPAN_BYTES", 10_000)
    objects = {
        "in/a.txt.gz": gzip.compress(b"tahi"),
        "in/b/c.zip": zip_of({"d.txt": "rua"}),
        "in/e.parquet": parquet([{"text": "toru"}]),
        "in/f.jsonl": b'{"text": "wha"}\n' * 30_000,
        "inner.txt": b"rima",
    }
    bucket.update({f"memory://bucket/{name}": content for name, content in objects.items()})
    found = read("memory://bucket/in")
    assert found.texts == ["tahi", "rua", "toru", *["wha"] * 30_000]
    assert [record.path for record in found.records[:2]] == ["a.txt.gz", "b/c.zip/d.txt"]
    assert read("memory://bucket/in/*.gz").texts == read("memory://bucket/in/a.txt.gz").texts == ["tahi"]
    with pytest.raises(UsageError, match="no file in"):
        read("memory://bucket/nope")
    with pytest.raises(UsageError, match="cannot use nope:// paths"):
        read("nope://bucket/a")


def test_a_store_that_fails_part_way_fails_the_work_and_leaves_no_reject(read, bucket, monkeypatch):
    class Dropped(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise ConnectionError("reset")
            return super().read(size)

    bucket["memory://other/a.txt"] = b"kia ora " * 20_000
    monkeypatch.setattr(files, "open_file", lambda location: Dropped(bucket[location]))
    with pytest.raises(KohingaError, match="reset"):
        read("memory://other/a.txt")


def test_a_collection_with_ids_of_every_type(read, mongo_uri, monkeypatch):
    monkeypatch.setattr(mongo, "DOCUMENTS_PER_SPLIT", 8)
    source = Source(name="a", path=f"{mongo_uri}.posts")
    with pymongo.MongoClient(mongo_uri) as client:
        posts = client.get_database().posts
        posts.insert_many({"_id": key, "text": f"kupu {key}", "n": 1} for n in range(50) for key in (n, f"k{n}"))
        posts.insert_one({"title": "kore"})
        found = read(source.path)
        assert {r.source_id: r.text for r in found.records} == {
            k: f"kupu {k}" for n in range(50) for k in (str(n), f"k{n}")
        }
        assert (len(found.records), len(found.rejects), found.records[0].metadata) == (100, 1, {"n": "1"})
        before = set(map(digest_split, plan_splits(source)))
        posts.update_one({"_id": 7}, {"$set": {"text": "hou"}})
        assert len(before) > 5 and len(set(map(digest_split, plan_splits(source))) - before) == 1
    with pytest.raises(UsageError, match="missing or empty"):
        read(f"{mongo_uri}.nope")


def test_the_password_comes_from_the_environment_and_is_never_shown(read, mongo_uri, monkeypatch):
    with pymongo.MongoClient(mongo_uri) as client:
        client.get_database().command("createUser", "mere", pwd="muna/1", roles=["read"])
        client.get_database().posts.insert_one({"text": "Kia ora"})
    stored, full = (mongo_uri.replace("//", f"//{user}@") for user in ("mere", "mere:muna%2F1"))
    [split] = plan_splits(Source(name="a", path=f"{full}.posts"))
    assert "muna" not in repr(split) + repr(read(f"{full}.posts"))
    monkeypatch.setenv("KOHINGA_MONGO_URI", full)
    assert read(f"{stored}.posts").texts == ["Kia ora"]
    assert list(map(digest_split, plan_splits(Source(name="a", path=f"{stored}.posts")))) == [digest_split(split)]
    monkeypatch.setenv("KOHINGA_MONGO_URI", full.replace("127.0.0.1", "localhost"))
    for address in [
        f"{stored}.posts",
        f"{full}.posts".replace("%2F1", "2"),
        f"{full}.posts".replace("%2F", "/"),
        f"mongodb://mere:muna@127.0.0.1:{free_port()}/a.b?serverSelectionTimeoutMS=50",
        full,
    ]:
        with pytest.raises(KohingaError) as caught:
            read(address)
        assert "muna" not in str(caught.value)
