"""Whole builds through Beam's job and worker protocols, with input and output on an S3 server.

Set KOHINGA_TEST_JOB_ENDPOINT to use a job server of your own on this machine, such as Flink's.
"""

import os
import shutil
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import psutil
import pyarrow as pa
import pymongo
import pytest

from tests.cluster.conftest import ROOT, environment_of, install, listening, serving
from tests.conftest import free_port, require_program
from transforms.profile import BUNDLED
from transforms.storage.parquet import read_parquet
from transforms.storage.snapshots import open_snapshot
from transforms.storage.stores import open_store

pytestmark = pytest.mark.slow
SOURCES = ROOT / "examples" / "sources"


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """A folder that the launcher has and the workers do not."""
    return tmp_path_factory.mktemp("launcher")


@pytest.fixture(scope="module")
def job_server(installed, tmp_path_factory):
    if endpoint := os.environ.get("KOHINGA_TEST_JOB_ENDPOINT"):
        yield SimpleNamespace(options=["--runner=FlinkRunner", f"--job_endpoint={endpoint}", "--parallelism=2"], own=[])
        return
    command = [sys.executable, "-P", Path(__file__).with_name("job_service.py"), port := free_port()]
    with serving(command, port, tmp_path_factory.mktemp("service") / "log", env=environment_of(installed)) as server:
        options = ["--runner=FlinkRunner", f"--job_endpoint=127.0.0.1:{port}", "--parallelism=2"]
        yield SimpleNamespace(options=options, own=[server])


@pytest.fixture
def cluster(job_server, installed, private, s3, tmp_path):
    @contextmanager
    def started(installation=installed, **variables):
        hide = [require_program("unshare"), "-rm", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', private]
        command = [*hide, sys.executable, "-P", "-m", "beam_jobs.worker_pool", "--port", port := free_port()]
        with serving(command, port, tmp_path / "pool.log", env=environment_of(installation, **variables)) as pool:
            options = ["--", *job_server.options, f"--environment_config=127.0.0.1:{port}", s3.option]
            yield SimpleNamespace(options=options, pool=pool)

    return started


def upload(s3, folder, files):
    for file in files:
        s3.client.upload_file(str(file), "kohinga", f"{folder.removeprefix('s3://kohinga/')}/{file.name}")


def rows(corpus):
    snapshot = open_snapshot(corpus)
    return {
        table: sorted(
            pa.concat_tables(read_parquet(snapshot.store, name) for name in snapshot.names(table)).to_pylist(), key=repr
        )
        for table in ("documents", "tokens", "rejects")
    }


@contextmanager
def watching(pool, servers):
    seen, finished = SimpleNamespace(addresses=set(), workers=set()), threading.Event()

    def watch():
        while not finished.wait(0.5):
            seen.addresses |= listening(pool, *servers)
            seen.workers |= {child.pid for child in psutil.Process(pool.pid).children()}

    (thread := threading.Thread(target=watch)).start()
    try:
        yield seen
    finally:
        finished.set()
        thread.join()


def test_a_cluster_gives_the_rows_of_a_local_run(cluster, job_server, launch, s3, bucket, private, mongo_uri, tmp_path):
    """With a language and a model that only the launcher has, and passwords that only each machine knows."""
    shutil.copytree(BUNDLED / "mi", private / "reo", ignore=shutil.ignore_patterns("pos", "ner"))
    shutil.copytree(BUNDLED / "mi" / "pos", private / "my-tagger")
    shutil.copytree(SOURCES, disk := tmp_path / "in")
    with pymongo.MongoClient(mongo_uri) as client:
        database = client.get_database()
        database.command("createUser", "mere", pwd="muna-1", roles=["readWrite"])
        database.posts.insert_one({"_id": 1, "text": "Ka haere ngā tamariki ki te kura i te ata nei."})
    address = mongo_uri.replace("//", "//mere:muna-1@")
    for name, place in {"cluster": f"{bucket}/in", "local": disk}.items():
        sources = {"files": place, "posts": f"{address}.posts"}
        tables = "".join(f'[[sources]]\nname = "{source}"\npath = "{path}"\n' for source, path in sources.items())
        (private / f"{name}.toml").write_text(f'language = "reo"\nmodels = ["my-tagger", "senses"]\n{tables}')
    upload(s3, f"{bucket}/in", disk.iterdir())
    out, local = f"{bucket}/corpus", tmp_path / "corpus"

    with cluster(KOHINGA_MONGO_URI=address) as running:
        with watching(running.pool, job_server.own) as seen:
            built = launch("build", private / "cluster.toml", "--out", out, "--mongo", address, *running.options)
        assert (built.status, built.err) == (0, "")
        assert seen.addresses == {"127.0.0.1"} and len(seen.workers) >= (2 if job_server.own else 1)
        assert launch("build", private / "local.toml", "--out", local).status == 0
        first = rows(out)
        assert first == rows(local)
        assert {row["status"] for row in first["documents"]} == {"kept", "duplicate", "other_language"}
        assert all(row["pos"] for row in first["tokens"] if row["lang"] == "mi") and first["rejects"]

        (disk / "hou.txt").write_text("He kōrero hou tēnei mō ngā manu o te ngahere, me ngā ika o te moana.")
        upload(s3, f"{bucket}/in", [disk / "hou.txt"])
        refreshed = launch("refresh", out, *running.options, KOHINGA_MONGO_URI=address)
        assert (refreshed.status, refreshed.err) == (0, "")
        assert launch("refresh", local).status == 0
        assert rows(out) == rows(local) != first
        key = f"{out.removeprefix('s3://kohinga/')}/current"
        assert s3.client.get_object(Bucket="kohinga", Key=key)["Body"].read() == b"snapshots/000002\n"

        withdrawn = launch("withdraw", out, "--source=posts", "--yes", *running.options, KOHINGA_MONGO_URI=address)
        assert (withdrawn.status, withdrawn.err) == (0, "")
    assert launch("withdraw", local, "--source=posts", "--yes").status == 0
    assert rows(out) == rows(local) and {row["source"] for row in rows(out)["documents"]} == {"files"}

    store = open_snapshot(out).store
    assert not store.names("staged/models")
    assert not any(b"muna-1" in store.open(name).read() for name in store.names() if name.endswith(".json"))
    with pymongo.MongoClient(mongo_uri) as client:
        assert set(client.get_database().documents.distinct("_id")) == {row["id"] for row in rows(out)["documents"]}


def test_local_workers_use_the_object_store_too(launch, s3, bucket, tmp_path, monkeypatch):
    upload(s3, f"{bucket}/sources", SOURCES.iterdir())
    built = launch("build", f"{bucket}/sources", "--out", f"{bucket}/out", "--workers=2", "--", s3.option)
    assert (built.status, built.err) == (0, "")
    assert launch("build", SOURCES, "--out", tmp_path / "out").status == 0
    assert rows(f"{bucket}/out") == rows(tmp_path / "out")
    assert launch("refresh", f"{bucket}/out", AWS_ENDPOINT_URL=s3.endpoint).status == 0
    assert open_snapshot(f"{bucket}/out").folder == "snapshots/000001"

    monkeypatch.setenv("AWS_ENDPOINT_URL", s3.endpoint)
    example = (ROOT / "docs" / "cluster.md").read_text().partition("```python")[2].partition("```")[0]
    exec(example.replace("bucket/corpus", f"{bucket.removeprefix('s3://')}/out"), names := {})
    assert sorted(names["documents"].to_pylist(), key=repr) == rows(tmp_path / "out")["documents"]


def test_paths_that_workers_cannot_see_stop_the_job(cluster, launch, bucket, private):
    shutil.copy(SOURCES / "letter.txt", private)
    with cluster() as running:
        for source, out, unseen in [
            (private / "letter.txt", bucket, private / "letter.txt"),
            (SOURCES, private / "out", private / "out"),
        ]:
            failed = launch("build", source, "--out", out, *running.options)
            assert failed.status == 1
            assert failed.err.startswith(f"kohinga: a worker cannot see {unseen}; use") and "\n" not in failed.err


def test_a_worker_of_another_version_stages_nothing(cluster, launch, bucket, tmp_path):
    other = install(tmp_path / "other")
    with (other / "transforms" / "languages" / "mi" / "profile.toml").open("a") as file:
        file.write("\n")
    with cluster(other) as running:
        failed = launch("build", SOURCES, "--out", bucket, *running.options)
    assert failed.status == 1
    assert failed.err.startswith("kohinga: a worker's Kohinga has other code") and "\n" not in failed.err
    assert open_store(bucket).names() == ["kohinga.json", "locks/last-run"]


def test_a_missing_pool_is_named(job_server, launch, tmp_path):
    pool = f"--environment_config=127.0.0.1:{free_port()}"
    failed = launch("build", SOURCES, "--out", tmp_path / "out", "--", *job_server.options, pool)
    assert failed.status == 1
    assert failed.err.startswith("kohinga: the runner cannot reach a worker pool") and "\n" not in failed.err
