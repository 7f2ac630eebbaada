import io
import os
import shutil
import socket
import subprocess
import sys
import uuid
from contextlib import contextmanager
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


@contextmanager
def running_mongod(folder, port, *options):
    import pymongo

    folder.mkdir(exist_ok=True)
    command = [require_program("mongod"), "--bind_ip=127.0.0.1", f"--port={port}", "--nounixsocket", *options]
    with subprocess.Popen([*command, f"--dbpath={folder}"], stdout=subprocess.DEVNULL) as server:
        try:
            with pymongo.MongoClient("127.0.0.1", port, serverSelectionTimeoutMS=60_000) as client:
                client.admin.command("ping")
            yield server
        finally:
            server.kill()


@pytest.fixture(scope="session")
def mongo_server(tmp_path_factory):
    with running_mongod(tmp_path_factory.mktemp("mongod"), port := free_port()):
        yield f"mongodb://127.0.0.1:{port}"


@pytest.fixture(autouse=True)
def no_server_of_the_users(monkeypatch):
    monkeypatch.delenv("KOHINGA_MONGO_URI", raising=False)


@pytest.fixture
def mongo_uri(mongo_server):
    return f"{mongo_server}/test_{uuid.uuid4().hex}"
