from pathlib import Path

import pytest

import kohinga
from transforms.text.tokeniser import tokenise


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples/senses"


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return written


@pytest.fixture(scope="session")
def decided():
    def senses(model, text):
        """Each token that gets a sense, with that sense."""
        tokens = tokenise([text])
        found = model.annotate(tokens, {})["sense"].to_pylist()
        return [(form, sense) for form, sense in zip(tokens.forms(), found, strict=True) if sense]

    return senses


@pytest.fixture(scope="session")
def corpus(examples, tmp_path_factory):
    out = tmp_path_factory.mktemp("senses") / "corpus"
    kohinga.build([examples / "places.csv"], out, workers=1)
    return out
