import json
import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from tests.conftest import free_port, require_program

ROOT = Path(__file__).parents[2]
# Made up, and good only for the server that these tests start.
KEYS = {"AWS_ACCESS_KEY_ID": "kohinga", "AWS_SECRET_ACCESS_KEY": "made-up", "AWS_DEFAULT_REGION": "us-east-1"}
AWS = KEYS | {"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.devnull, "no_proxy": "127.0.0.1,localhost"}


@contextmanager
def serving(command, port, log, **options):
    with (
        log.open("wb") as output,
        subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, **options) as server,
    ):
        try:
            deadline = time.monotonic() + 90
            while True:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield server
        finally:
            server.kill()


def listening(*servers):
    """The addresses on which these processes and their children listen."""
    found = set()
    for process in (psutil.Process(server.pid) for server in servers):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                found |= {one.laddr.ip for one in member.net_connections() if one.status == psutil.CONN_LISTEN}
    return {address.removeprefix("::ffff:") for address in found}


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    import boto3

    folder = tmp_path_factory.mktemp("s3")
    login = {"accessKey": KEYS["AWS_ACCESS_KEY_ID"], "secretKey": KEYS["AWS_SECRET_ACCESS_KEY"]}
    user = {"name": "kohinga", "credentials": [login], "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "users.json").write_text(json.dumps({"identities": [user]}))
    ports = {
        f"{part}.port{kind}": free_port() for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
    }
    command = [
        *(require_program("weed"), "server", "-s3", "-s3.config=users.json", "-dir=.", "-master.telemetry=false"),
        *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1", "-s3.port.iceberg=0"),
        *(
            "-filer.localSocket=filer.sock",
            "-s3.localSocket=s3.sock",
            "-master.volumeSizeLimitMB=256",
            "-volume.max=30",
        ),
        *(f"-{name}={port}" for name, port in ports.items()),
    ]
    with (
        serving(command, ports["s3.port"], folder / "log", cwd=folder) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in AWS.items():
            patch.setenv(name, value)
        endpoint = f"http://127.0.0.1:{ports['s3.port']}"
        client = boto3.session.Session().client("s3", endpoint_url=endpoint)
        client.create_bucket(Bucket="kohinga")
        assert listening(server) == {"127.0.0.1"}
        yield SimpleNamespace(endpoint=endpoint, client=client, option=f"--s3_endpoint_url={endpoint}")


@pytest.fixture
def bucket(s3):
    """An empty folder on the server, which this process's file systems can reach."""
    from beam_jobs.runner import use_file_systems

    use_file_systems([s3.option])
    return f"s3://kohinga/{uuid.uuid4().hex}"


def install(folder):
    """A copy of Kohinga, as another machine would have."""
    for package in ("kohinga", "beam_jobs", "transforms", "schemas"):
        shutil.copytree(ROOT / package, folder / package)
    return folder


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    return install(tmp_path_factory.mktemp("installed"))


def environment_of(installation, **more):
    # A process that is not told the server's address finds a closed port, never Amazon.
    nowhere = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{free_port()}", "AWS_MAX_ATTEMPTS": "1"}
    return {**os.environ, **AWS, **nowhere, "PYTHONPATH": str(installation), **more}


@pytest.fixture(scope="session")
def launch(installed):
    """The command, in a process of its own."""

    def run(*arguments, **variables):
        command = [sys.executable, "-P", "-m", "kohinga", *map(str, arguments)]
        done = subprocess.run(
            command, env=environment_of(installed, **variables), capture_output=True, text=True, timeout=400
        )
        complaints = [line for line in done.stderr.splitlines() if not line.endswith("%")]
        return SimpleNamespace(status=done.returncode, out=done.stdout, err="\n".join(complaints))

    return run
