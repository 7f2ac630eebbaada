import io
import os
import shutil
import socket
import subprocess
import sys
import uuid
from types import SimpleNamespace

import pytest

from kohinga.cli import main


@pytest.fixture
def cli(capfd, monkeypatch):
    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def require_program(name):
    """The program's path. Without it a test is skipped, except in CI, where it fails."""
    if path := shutil.which(name):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


@pytest.fixture(scope="session")
def mongo_server(tmp_path_factory):
    import pymongo

    port = free_port()
    command = [require_program("mongod"), "--bind_ip=127.0.0.1", f"--port={port}", "--nounixsocket"]
    with subprocess.Popen(
        [*command, f"--dbpath={tmp_path_factory.mktemp('mongod')}"], stdout=subprocess.DEVNULL
    ) as server:
        try:
            with pymongo.MongoClient("127.0.0.1", port, serverSelectionTimeoutMS=60_000) as client:
                client.admin.command("ping")
            yield f"mongodb://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture
def mongo_uri(mongo_server):
    return f"{mongo_server}/test_{uuid.uuid4().hex}"
