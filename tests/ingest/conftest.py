"""Every text in these tests is made up."""

from types import SimpleNamespace

import pytest

from schemas.records import Record, Reject
from schemas.source import Source
from transforms.ingest.reading import read_split
from transforms.ingest.splits import plan_splits


@pytest.fixture
def write(tmp_path):
    def write(files):
        for name, content in files.items():
            (file := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "in"

    return write


@pytest.fixture
def read(write):
    """Reads a path, or a folder that it first fills with `{name: content}`."""

    def read(files, **settings):
        source = Source(name="test", path=str(write(files) if isinstance(files, dict) else files), **settings)
        results = [result for split in plan_splits(source) for result in read_split(split)]
        records = [result for result in results if isinstance(result, Record)]
        rejects = [result for result in results if isinstance(result, Reject)]
        return SimpleNamespace(
            results=results,
            records=records,
            rejects=rejects,
            texts=[record.text for record in records],
            reasons=[reject.reason.partition(":")[0] for reject in rejects],
        )

    return read
