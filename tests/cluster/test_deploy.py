"""Each file in deploy/ goes through its own tool's validator. Whatever could call out runs with no network."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest
import yaml

from beam_jobs.runner import use_file_systems
from kohinga.recipes import Request
from tests.cluster.conftest import ROOT
from tests.conftest import require_program

slow = pytest.mark.slow
DEPLOY = ROOT / "deploy"
DRY_RUN = [
    *("--runner=DataflowRunner", "--project=made-up", "--region=australia-southeast1", "--dry_run=True", "--no_auth"),
    *("--temp_location=gs://made-up/temp", "--sdk_location=container", "--sdk_container_image=kohinga"),
]


def offline(program, *arguments, status=0, **variables):
    command = [require_program("unshare"), "-rn", require_program(program), *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def test_the_images_match_the_installed_versions():
    text = "".join(
        file.read_text() for file in DEPLOY.rglob("*") if file.suffix == ".yaml" or file.name == "Dockerfile"
    )
    minor = version("apache-beam").rpartition(".")[0]
    assert set(re.findall(r"apache/beam\S+:(\d+\.\d+)", text)) == {minor}
    assert set(re.findall(r"(?:kohinga:|newTag: )(\d[\d.]+)", text)) == {version("kohinga")}
    assert len(set(re.findall(r"flink:?(\d+\.\d+)", text))) == 1


def test_the_example_recipe_is_one():
    assert Request.of([str(DEPLOY / "kubernetes" / "recipe.toml")], True, None).recipe().output.folder


@slow
def test_the_dockerfile_and_the_scripts():
    offline("hadolint", DEPLOY / "Dockerfile")
    offline("shellcheck", DEPLOY / "dataflow" / "template.sh", ROOT / ".ci" / "cluster-tools")


@slow
def test_the_image_is_given_all_that_kohinga_needs(tmp_path):
    """Its build context becomes a wheel, which must count as the same installation as the launcher's."""
    (context := tmp_path / "context").mkdir()
    for name in re.findall(r"^!([\w.]+)$", (DEPLOY / "Dockerfile.dockerignore").read_text(), re.MULTILINE):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, context / name)
    install = [require_program("uv"), "pip", "install", "-q", "--no-deps", "--python", sys.executable]
    subprocess.run([*install, "--target", tmp_path / "site", context], check=True)
    script = "import transforms.staging.job as job; print(job._installation_digest(), job.__file__)"
    (wheel, place), (source, _) = (
        offline(sys.executable, "-P", "-c", script, PYTHONPATH=str(path)).stdout.split(maxsplit=1)
        for path in (tmp_path / "site", context)
    )
    assert wheel == source and place.startswith(str(tmp_path / "site"))


@slow
def test_compose_needs_a_password_and_publishes_on_loopback_only(tmp_path):
    command = ["docker-compose", "-f", DEPLOY / "compose" / "compose.yaml", "--profile=launcher", "config"]
    settings = {"KOHINGA_DATA": str(tmp_path), "KOHINGA_USER": "1000:1000"}
    assert "MONGO_PASSWORD" in offline(*command, status=1, **settings, MONGO_PASSWORD="").stderr
    services = yaml.safe_load(offline(*command, **settings, MONGO_PASSWORD="muna").stdout)["services"]
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", ())} == {"127.0.0.1"}
    assert services["mongo"]["environment"]["MONGO_INITDB_ROOT_PASSWORD"] == "muna"
    assert services["workers"]["environment"] == services["kohinga"]["environment"]
    use_file_systems(services["kohinga"]["entrypoint"][2].partition(" -- ")[2].split())


@slow
def test_the_kubernetes_manifests():
    built = offline("kubectl", "kustomize", DEPLOY / "kubernetes").stdout
    kinds = {manifest["kind"] for manifest in yaml.safe_load_all(built)}
    assert kinds == {"ConfigMap", "CronJob", "Deployment", "NetworkPolicy", "Service"}
    assert "image: kohinga\n" not in built
    checked = offline(
        "kubernetes-validate", "--strict", *(DEPLOY / "kubernetes" / f"{n}.yaml" for n in ("flink", "refresh"))
    )
    assert "WARN" not in checked.stdout + checked.stderr


@slow
def test_the_systemd_units(tmp_path):
    units = [
        f"{DEPLOY}/systemd/kohinga-refresh@.{kind}:kohinga-refresh@srv-corpus.{kind}" for kind in ("service", "timer")
    ]
    checked = offline("systemd-analyze", "verify", "--user", *units, XDG_RUNTIME_DIR=str(tmp_path))
    assert "kohinga" not in checked.stderr


@slow
def test_dataflow_accepts_the_graph(installed, tmp_path):
    arguments = ["--source", ROOT / "examples" / "sources", "--out", tmp_path / "out", *DRY_RUN]
    mongo = "mongodb://mere:muna@127.0.0.1:1/a"
    main = DEPLOY / "dataflow" / "main.py"
    done = offline("python-gcp", main, *arguments, PYTHONPATH=str(installed), KOHINGA_MONGO_URI=mongo)
    assert done.stdout.startswith("Dry run") and not done.stderr and not (tmp_path / "out").exists()
    for leave_out, message in [("--project", "project"), ("--dry_run", "Dataflow's workers cannot see")]:
        fewer = [argument for argument in arguments if not str(argument).startswith(leave_out)]
        error = offline("python-gcp", main, *fewer, status=2, PYTHONPATH=str(installed)).stderr
        assert message in error and error.count("\n") == 1


@slow
def test_the_template_and_its_schedule_fit_dataflows_api(tmp_path):
    (gcloud := tmp_path / "gcloud").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    gcloud.chmod(0o755)
    settings = {"PROJECT": "made-up", "REGION": "r", "IMAGE": "i", "WORK": "gs://b/w/", "SERVICE_ACCOUNT": "a@b"}
    paths = {"source": 'gs://b/ngā "kupu", 2', "out": "gs://b/corpus"}
    launch, schedule = (
        offline(
            "bash",
            DEPLOY / "dataflow" / "template.sh",
            verb,
            *paths.values(),
            **settings,
            PATH=f"{tmp_path}:{os.environ['PATH']}",
        ).stdout.splitlines()
        for verb in ("launch", "schedule")
    )
    request, metadata = (
        schedule[schedule.index("--message-body") + 1],
        (DEPLOY / "dataflow" / "metadata.json").read_text(),
    )
    check = "import sys; from google.cloud import dataflow_v1beta3 as api; "
    check += "api.LaunchFlexTemplateRequest.from_json(sys.argv[1]); api.TemplateMetadata.from_json(sys.argv[2])"
    offline("python-gcp", "-c", check, request, metadata)
    scheduled = json.loads(request)["launchParameter"]
    launched = dict(pair.split("=") for pair in launch[launch.index("--parameters") + 1].removeprefix("^|^").split("|"))
    assert scheduled["parameters"] == launched and scheduled["jobName"] == launch[3]
    assert {entry["name"]: launched[entry["name"]] for entry in json.loads(metadata)["parameters"]} == paths
