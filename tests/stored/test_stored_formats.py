"""What a release stored opens in every later one. Each archive here was written by the release that it is named for."""

import json
import tarfile
from pathlib import Path

import pytest

import kohinga
from tests.helpers import EXAMPLES, rows
from tests.stored.make_format_archive import answers
from transforms.models import MODEL_FORMAT
from transforms.storage.snapshots import CORPUS_FORMAT

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))


def test_the_current_formats_have_an_archive():
    assert f"corpus-{CORPUS_FORMAT}-models-{MODEL_FORMAT}.tar.xz" in [archive.name for archive in ARCHIVES]


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda archive: archive.name)
def test_a_stored_corpus_and_models_answer_as_they_did(archive, tmp_path):
    with tarfile.open(archive) as stored:
        stored.extractall(tmp_path, filter="data")
    assert answers(tmp_path) == json.loads((tmp_path / "answers.json").read_text("utf-8"))
    ids = sorted(row["id"] for row in rows(tmp_path / "corpus"))
    kohinga.build(EXAMPLES / "sources", tmp_path / "corpus")
    assert sorted(row["id"] for row in rows(tmp_path / "corpus")) == ids
