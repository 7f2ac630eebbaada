import pickle
import threading
import time

import pyarrow as pa
import pytest

from beam_jobs.runner import use_file_systems
from schemas.errors import KohingaError, UsageError
from tests.conftest import free_port
from transforms.staging.parts import write_staged
from transforms.storage import objects
from transforms.storage.parquet import read_parquet
from transforms.storage.stores import open_store, read_json, write_json

slow = pytest.mark.slow


@pytest.fixture
def short_lease(monkeypatch):
    monkeypatch.setattr(objects, "LEASE_SECONDS", 4)


@slow
@pytest.mark.parametrize("kind", ["object", "local"])
def test_it_behaves_as_a_folder_does(kind, bucket, tmp_path):
    root = f"{bucket if kind == 'object' else tmp_path}/Ngā kupu [2020]"
    store, neighbour = open_store(root + "/"), open_store(root + "-old")
    write_json(neighbour, "a/1.json", 0)
    with store.locked():
        assert store.is_empty() and store.names() in ([], store.names("locks"), ["lock"])
    assert store.pointer("current") is None and not store.exists("a/1.json")
    for number, name in enumerate(["a/1.json", "a/b/2.gz", "ab/3.json"]):
        write_json(store, name, number)
    store.copy([("a/b/2.gz", "a/4.json")])
    store.delete(["a/1.json", "a/never"])
    store.delete([])
    assert store.names("a") == ["a/4.json", "a/b/2.gz"] and not store.is_empty()
    assert read_json(store, "a/4.json") == read_json(store, "a/b/2.gz") == 1
    for folder in ("ab", "a"):
        store.point("current", folder)
        assert store.pointer("current") == folder
    with pytest.raises(FileNotFoundError):
        store.open("a/1.json")
    with pytest.raises((KohingaError, OSError)):
        store.copy([("a/1.json", "a/5.json")])
    with pytest.raises(ZeroDivisionError), store.create("a/4.json") as file:
        file.write(b"[half")
        raise ZeroDivisionError
    assert read_json(store, "a/4.json") == 1


@slow
def test_a_file_of_several_uploads_is_read_by_column(bucket):
    table = pa.table({"n": range(400_000), "text": [f"{hash((n,))}{hash((n, 1))}" for n in range(400_000)]})
    write_staged(store := open_store(bucket), "part.parquet", table)
    assert read_parquet(store, "part.parquet") == table
    assert read_parquet(store, "part.parquet", ["n"]) == table.select(["n"])


@slow
def test_a_live_run_keeps_its_lock_past_the_lease(bucket, short_lease):
    with (first := open_store(bucket)).locked():
        time.sleep(5)
        with pytest.raises(KohingaError, match="another run is working"), open_store(bucket).locked():
            pass
        write_json(first, "a.json", 1)
    assert first.names("locks") == ["locks/last-run"]


@slow
def test_a_dead_runs_lease_clears_itself(bucket, short_lease):
    (store := open_store(bucket))._take_lease()
    with store.locked():
        assert len(store.names("locks")) == 2
    assert store.names("locks") == ["locks/last-run"]


@slow
def test_runs_that_start_together_never_overlap(bucket, short_lease):
    events, start = [], threading.Barrier(4)

    def run():
        start.wait()
        try:
            with open_store(bucket).locked():
                events.append("in")
                time.sleep(0.3)
                events.append("out")
        except KohingaError as error:
            assert "another run" in str(error)

    threads = [threading.Thread(target=run) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert events and events == ["in", "out"] * (len(events) // 2)


@slow
def test_a_job_outlives_its_launcher_until_a_later_run_begins(bucket):
    with (launcher := open_store(bucket)).locked():
        worker = pickle.loads(pickle.dumps(launcher))
    write_json(worker, "a.json", 1)
    with open_store(bucket).locked():
        pass
    time.sleep(1.1)
    for step in (
        lambda: write_json(worker, "a.json", 2),
        lambda: worker.point("current", "a"),
        lambda: worker.copy([("a.json", "b.json")]),
        lambda: worker.delete(["a.json"]),
        lambda: worker.open("a.json"),
    ):
        with pytest.raises(KohingaError, match="a later run has taken over"):
            step()
    assert launcher.names() == ["a.json", "locks/last-run"] and read_json(launcher, "a.json") == 1


@slow
def test_a_store_out_of_reach_is_named_at_once(s3, monkeypatch):
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    for options, root, cause in [
        ([f"--s3_endpoint_url=http://127.0.0.1:{free_port()}"], "s3://kohinga/a", "Could not connect"),
        ([s3.option, "--s3_access_key_id=kohinga", "--s3_secret_access_key=wrong"], "s3://kohinga/a", "Signature"),
        ([s3.option], "s3://no-such/a", "NoSuchBucket"),
    ]:
        use_file_systems(options)
        with pytest.raises(KohingaError, match=f"^cannot use {root}.*{cause}"):
            open_store(root).exists("a")


def test_an_unknown_scheme_is_refused():
    with pytest.raises(UsageError, match="cannot use ftp:// paths"):
        open_store("ftp://127.0.0.1/a").exists("a")
