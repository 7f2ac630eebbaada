from pathlib import Path

import pytest

import kohinga


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[2] / "examples" / "readings"


@pytest.fixture(scope="session")
def model(example, tmp_path_factory):
    out = tmp_path_factory.mktemp("readings") / "model"
    options = {"analyser": example / "analyser.hfstol", "method": "lattice"}
    return kohinga.train("readings", example / "train.conllu", out, **options)


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write
