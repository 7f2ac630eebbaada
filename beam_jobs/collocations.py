"""The pipeline that counts collocations."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from beam_jobs.runner import running
from beam_jobs.workers import default_workers
from transforms.senses.lexicon import Lexicon

_BYTES_A_WORKER = 10_000_000  # For less, starting a worker costs more than it saves.


def count_collocations(parts: Sequence[Path], lexicon: Lexicon) -> pa.Table:
    """What the plain function of this name gives, with the files shared among workers."""
    worthwhile = sum(part.stat().st_size for part in parts) // _BYTES_A_WORKER
    with tempfile.TemporaryDirectory() as scratch:
        result = str(Path(scratch) / "counts.parquet")
        with running(min(len(parts), default_workers(), worthwhile) or 1) as pipeline:
            import apache_beam as beam

            from transforms.senses.beam import CountCollocations

            names = pipeline | "List files" >> beam.Create([str(part.resolve()) for part in parts])
            _ = names | CountCollocations(lexicon) | "Write" >> beam.Map(pq.write_table, result)
        return pq.read_table(result)
