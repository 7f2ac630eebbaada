"""Collocation counting as a Beam pipeline."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import apache_beam as beam
import pyarrow as pa
import pyarrow.parquet as pq

from beam_jobs.runner import running
from beam_jobs.workers import usable_cores
from transforms.senses import collocations
from transforms.senses.lexicon import Lexicon


@dataclass
class CountCollocations(beam.PTransform):
    """From the names of files of text to one table of counts. Only counts enter the shuffle."""

    lexicon: Lexicon

    def expand(self, parts: beam.PCollection) -> beam.PCollection:
        return (
            parts
            | "Share out" >> beam.Reshuffle()
            | "Count" >> beam.Map(_count, self.lexicon)
            | "Add up" >> beam.CombineGlobally(collocations.summed)
        )


def _count(part: str, lexicon: Lexicon) -> pa.Table:
    return collocations.count_collocations([Path(part)], lexicon)


def count_collocations(parts: Sequence[Path], lexicon: Lexicon) -> pa.Table:
    """What the plain function of this name gives, with a worker a file on as many cores as there are."""
    with tempfile.TemporaryDirectory() as scratch:
        result = str(Path(scratch) / "counts.parquet")
        with running(min(len(parts), usable_cores()) or 1) as pipeline:
            names = pipeline | "List files" >> beam.Create([str(part.resolve()) for part in parts])
            _ = names | CountCollocations(lexicon) | "Write" >> beam.Map(pq.write_table, result)
        return pq.read_table(result)
