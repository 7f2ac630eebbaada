import pytest

from transforms.ingest import record_tables, splits


@pytest.fixture
def small_parts(monkeypatch):
    """Many splits and parts from little input. Parts shrink only for work done in this process."""
    monkeypatch.setattr(splits, "SMALLEST_GROUP", 1)
    monkeypatch.setattr(splits, "GROUP_SPREAD", 1)
    monkeypatch.setattr(record_tables, "PART_CHARACTERS", 1700)
