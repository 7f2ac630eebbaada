"""Collocation counting as a Beam transform."""

from dataclasses import dataclass

import apache_beam as beam
import pyarrow as pa

from transforms.learning.unlabelled import Text
from transforms.senses.collocations import count_collocations, summed
from transforms.senses.lexicon import Lexicon


@dataclass
class CountCollocations(beam.PTransform):
    """From references to text to one table of counts. Only counts enter the shuffle."""

    lexicon: Lexicon

    def expand(self, texts: beam.PCollection) -> beam.PCollection:
        return (
            texts
            | "Share out" >> beam.Reshuffle()
            | "Count" >> beam.Map(_count, self.lexicon)
            | "Add up" >> beam.CombineGlobally(summed)
        )


def _count(text: Text, lexicon: Lexicon) -> pa.Table:
    return count_collocations([text], lexicon)
