import pickle
import shutil

import apache_beam as beam
import pymongo
import pytest
from apache_beam.internal import pickler
from apache_beam.runners.runner import PipelineResult, PipelineRunner, PipelineState

from beam_jobs import remote_runner
from schemas.recipe import Recipe
from tests.cluster.conftest import ROOT
from tests.conftest import free_port
from transforms import models
from transforms.profile import BUNDLED
from transforms.staging.job import Job
from transforms.storage.snapshots import IDENTITY, read_identity
from transforms.storage.stores import open_store, write_json

LETTER = ROOT / "examples" / "sources" / "letter.txt"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--runner=FlinkRunner"], "give --job_endpoint=HOST:PORT, or --flink_job_server_jar=FILE"),
        (["--runner", "flink", "--flink_job_server_jar=http://127.0.0.1:1/a.jar"], "downloads nothing"),
        (["--runner=SparkRunner"], "downloads nothing"),
        (["--runner=PrismRunner"], "downloads nothing"),
        (["--runner=PortableRunner"], "needs a job server"),
        (["--runner=DaskRunner"], "drops outputs"),
        (["--runner=Flunk"], "Unexpected pipeline runner: Flunk"),
        (["--runner=FlinkRunner", "--s3_endpoint_ulr=x"], "did you mean --s3_endpoint_url?"),
        (["--no_such_thing"], "Beam has no option --no_such_thing"),
        (["--dry_run=False"], "leave it out"),
    ],
)
def test_wrong_options_are_refused_before_any_work(cli, tmp_path, options, message):
    result = cli("build", LETTER, "--out", tmp_path / "out", "--", *options)
    assert result.status == 2 and message in result.err and result.err.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_a_job_server_that_is_not_there(cli, tmp_path):
    endpoint = f"127.0.0.1:{free_port()}"
    options = ["--runner=FlinkRunner", f"--job_endpoint={endpoint}", "--job_server_timeout=1"]
    result = cli("build", LETTER, "--out", tmp_path / "out", "--", *options)
    assert (result.status, result.err) == (1, f"kohinga: no Beam job server answers at {endpoint}\n")


@pytest.mark.parametrize("runner", ["DirectRunner", "FlinkRunner"])
def test_a_dry_run_writes_nothing_on_any_runner(cli, tmp_path, runner):
    result = cli("build", LETTER, "--out", tmp_path / "out", "--", f"--runner={runner}", "--dry_run=True")
    assert result.status == 0 and result.out.startswith("Dry run") and not (tmp_path / "out").exists()


def test_a_template_launch_hands_over_a_graph_with_no_password(cli, tmp_path, mongo_uri, monkeypatch):
    """The runner here keeps the graph and returns at once, as Dataflow's does for a template."""
    graphs = []

    class Keeper(PipelineRunner):
        def run_pipeline(self, pipeline, options):
            graphs.append(pipeline)
            (result := PipelineResult(PipelineState.DONE)).wait_until_finish = lambda: None
            return result

    monkeypatch.setattr(remote_runner, "check_cluster", lambda *_: None)
    monkeypatch.setattr(remote_runner, "new_pipeline", lambda _: beam.Pipeline(Keeper()))
    with pymongo.MongoClient(mongo_uri) as client:
        client.get_database().command("createUser", "mere", pwd="muna-1", roles=["readWrite"])
        client.get_database().posts.insert_one({"text": "Kia ora"})
    address = mongo_uri.replace("//", "//mere:muna-1@")
    options = ["--mongo", address, "--", "--runner=DataflowRunner", "--template_location=gs://made-up/job"]
    result = cli("build", f"{address}.posts", "--out", tmp_path / "out", *options)
    assert result.status == 0 and result.out.startswith("The job is saved at gs://made-up/job")
    assert read_identity(open_store(tmp_path / "out"))["servers"] == [address.replace(":muna-1", "")]

    stored = []
    monkeypatch.setattr(pickler.cloudpickle_pickler, "_dumps", spy(pickler.cloudpickle_pickler._dumps, stored))
    everything = graphs[0].to_runner_api().SerializeToString() + b"".join(stored)
    assert b"//mere@127.0.0.1" in everything and b"id_range" in everything and b"muna-1" not in everything


def spy(dumps, stored):
    """Beam compresses its pickles, which would hide a password from a search."""

    def recording(*arguments, **options):
        stored.append(dumps(*arguments, **options))
        return stored[-1]

    return recording


@pytest.mark.parametrize("own", ["language", "model"])
def test_a_worker_needs_none_of_the_launchers_folders(tmp_path, own):
    mine = tmp_path / "mine"
    shutil.copytree(BUNDLED / "mi", mine / "reo")
    (mine / "reo" / "notes.txt").write_text("He mea muna.")
    choice = {"language": str(mine / "reo")} if own == "language" else {"models": [str(mine / "reo" / "ner"), "pos"]}
    write_json(store := open_store(tmp_path / "out"), IDENTITY, {})
    job = Job.plan(store, Recipe(sources=[{"name": "a", "path": "a"}], **choice), None)
    job.send_models()
    shutil.rmtree(mine)
    job = pickle.loads(pickle.dumps(job))
    profile = job.normaliser().profile
    found = [profile.identifier, profile.model("macrons"), *job.annotator_folders()]
    assert list(map(models.digest, found)) == list(job.model_digests.values())
    assert not list(profile.folder.rglob("notes.txt"))


# Made up, in the shape of each runner's reports.
@pytest.mark.parametrize(
    ("report", "line"),
    [
        (
            "Pipeline j failed in state FAILED: java.lang.RuntimeException: Error received from SDK harness: Traceback"
            ":\n  File \"a.py\", line 1\nValueError: bad row [while running 'Clean']\n\n\tat a.Foo(Foo.java:1)",
            "the job failed: ValueError: bad row",
        ),
        (
            "org.apache.flink.JobExecutionException: failed\n\tat a.B(B.java:2)\n"
            "Caused by: java.lang.OutOfMemoryError: Java heap space\n\tat a.C(C.java:3)",
            "the job failed: OutOfMemoryError: Java heap space",
        ),
        ("Traceback:\nModuleNotFoundError: No module named 'transforms'", "Kohinga is not installed on the workers"),
        (
            "Pipeline failed. State:\nCANCELLED",
            "the job failed: Pipeline failed. State: CANCELLED",
        ),
    ],
)
def test_a_runners_report_becomes_one_line(report, line):
    assert remote_runner.root_cause(RuntimeError(report)) == line
