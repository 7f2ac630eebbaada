"""Collocation counting as a Beam transform."""

from dataclasses import dataclass
from pathlib import Path

import apache_beam as beam
import pyarrow as pa

from transforms.senses.collocations import count_collocations, summed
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
            | "Add up" >> beam.CombineGlobally(summed)
        )


def _count(part: str, lexicon: Lexicon) -> pa.Table:
    return count_collocations([Path(part)], lexicon)
