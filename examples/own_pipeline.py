"""Kohinga's stages in a Beam pipeline of your own: count the nouns in some files.

python examples/own_pipeline.py examples/sources nouns
"""

import sys
from collections.abc import Iterator

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc

import kohinga


def count_nouns(tokens: pa.Table) -> Iterator[tuple[str, int]]:
    nouns = tokens.filter((pc.field("pos") == "NOUN") & (pc.field("lang") == "mi"))
    for row in pc.value_counts(nouns["lemma"]).to_pylist():
        yield row["values"], row["counts"]


def main(folder: str, out: str) -> None:
    with kohinga.running(workers=1) as pipeline:
        read = pipeline | kohinga.ReadSources([folder])
        _ = (
            read.records
            | kohinga.Normalise()
            | kohinga.Annotate(keep=["source", "date"])
            | beam.FlatMap(count_nouns)
            | beam.CombinePerKey(sum)
            | beam.MapTuple(lambda lemma, count: f"{lemma}\t{count}")
            | beam.io.WriteToText(out, ".tsv", shard_name_template="")
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
