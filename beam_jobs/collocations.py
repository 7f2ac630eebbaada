"""The pipeline that counts collocations."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from beam_jobs.runner import running
from beam_jobs.workers import default_workers
from transforms.learning.unlabelled import Text
from transforms.senses.lexicon import Lexicon

_TOKENS_A_WORKER = 20_000_000  # For less, starting a worker costs more than it saves.


def count_collocations(texts: Sequence[Text], lexicon: Lexicon) -> pa.Table:
    """What the plain function of this name gives, with the files shared among workers."""
    worthwhile = sum(text.size() for text in texts) // _TOKENS_A_WORKER
    with tempfile.TemporaryDirectory() as scratch:
        result = str(Path(scratch) / "counts.parquet")
        with running(min(len(texts), default_workers(), worthwhile) or 1) as pipeline:
            import apache_beam as beam

            from transforms.senses.transform import CountCollocations

            counts = pipeline | "List files" >> beam.Create(texts) | CountCollocations(lexicon)
            _ = counts | "Write" >> beam.Map(pq.write_table, result)
        return pq.read_table(result)
