"""How tasks are shared between real worker processes."""

import gzip
import os
import time
from pathlib import Path

import apache_beam as beam
import pytest

import kohinga
from tests.helpers import contents, write_many
from transforms.beam_tools import Spread


@pytest.mark.parametrize("options", [[], ["--direct_runner_bundle_repeat=1"]])
def test_a_free_worker_takes_what_a_busy_one_has_not(tmp_path, options):
    def work(task):
        Path(tmp_path, f"{task}.started").touch()
        deadline = time.monotonic() + 60
        while task == 9 and not Path(tmp_path, "0.started").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        return task, os.getpid()

    with kohinga.running(2, options) as pipeline:
        done = pipeline | beam.Create([list(range(10))]) | Spread(int, 2) | beam.Map(work) | beam.combiners.ToList()
        _ = done | beam.Map(lambda pairs: Path(tmp_path, "done").write_text(repr(sorted(pairs))))
    tasks, workers = zip(*eval((tmp_path / "done").read_text()), strict=True)
    assert tasks == tuple(range(10))
    assert len(set(workers[:9])) == 1 and workers[9] != workers[0]


def test_a_step_with_a_resource_hint_runs_on_the_same_workers(tmp_path):
    with kohinga.running(2) as pipeline:
        sizes = pipeline | beam.Create([-1, 2, -3]) | beam.Map(abs).with_resource_hints(min_ram="4GB")
        _ = sizes | beam.CombineGlobally(sum) | beam.Map(lambda total: Path(tmp_path, "total").write_text(str(total)))
    assert (tmp_path / "total").read_text() == "6"


def test_a_packed_file_is_cleaned_a_part_at_a_time(tmp_path, small_parts):
    plain = write_many(tmp_path / "plain", 1, 20) / "part-0.jsonl"
    (packed := tmp_path / "packed" / plain.name).parent.mkdir()
    packed.write_bytes(gzip.compress(plain.read_bytes()))
    for file in (plain, packed):
        kohinga.build(file, tmp_path / f"{file.parent.name}-out", annotate=False)
    assert len(list((tmp_path / "packed-out").glob("staged/*/*/cleaned.parquet"))) > 2
    assert contents(tmp_path / "packed-out") == contents(tmp_path / "plain-out")
