from pathlib import Path

import pytest

import kohinga


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples/tagging"


@pytest.fixture(scope="session")
def trained(examples, tmp_path_factory):
    """A model of each kind and method, trained once on the Māori example."""
    folder = tmp_path_factory.mktemp("taggers")

    def model(kind, method="crf"):
        out = folder / f"{kind}-{method}"
        if not out.exists():
            kohinga.train(kind, examples / "maori.tsv", out, method=method, names=examples / "names.csv")
        return out

    return model
