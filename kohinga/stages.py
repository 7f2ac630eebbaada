"""Kohinga's stages for a user's own Beam pipeline. Every element is an Arrow table of many rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import apache_beam as beam
import pyarrow as pa

from kohinga.recipes import Request
from kohinga.text import annotators_of, normaliser_of
from schemas.paths import Paths, locations_of
from schemas.records import Layout, Reject
from schemas.tables import TOKENS
from transforms.annotation import annotate, place_columns, word_columns
from transforms.beam_tools import Spread
from transforms.ingest.reading import read_split
from transforms.ingest.record_tables import record_batches, records_table, rejects_table
from transforms.ingest.splits import Split, plan_splits
from transforms.profile import DEFAULT_LANGUAGE
from transforms.sinks.parquet import rejects_rows
from transforms.staging.job import one_task_at_a_time
from transforms.text.tokeniser import tokenise

_RECORD_COLUMNS = ["path", "locator", "source_id", "title", "author", "date", "url", "text", "metadata", "layout"]


def _size(split: Split) -> int:
    return split.size


def _read(split: Split) -> Iterator[Any]:
    rejects: list[Reject] = []
    batches = record_batches(read_split(split), rejects)
    while True:
        with one_task_at_a_time:
            if (records := next(batches, None)) is None:
                break
        table = records_table(records, split.source.name).rename_columns({"text_original": "text"})
        yield table.select(_RECORD_COLUMNS).add_column(0, "source", pa.repeat(split.source.name, len(table)))
    if rejects:
        yield beam.pvalue.TaggedOutput("rejects", rejects_rows(rejects_table(rejects), split.source))


@dataclass
class ReadSources(beam.PTransform):
    """Reads a recipe's sources, or paths. The result has `.records` and `.rejects`."""

    inputs: Paths

    def expand(self, start: Any) -> Any:
        sources = Request.of(locations_of(self.inputs), annotate=False, mongo=None).recipe().sources
        splits = start | "Plan" >> beam.Create([[split for source in sources for split in plan_splits(source)]])
        return (
            splits
            | "Spread" >> Spread(_size, None)
            | "Read" >> beam.FlatMap(_read).with_outputs("rejects", main="records")
        )


def _texts(table: pa.Table) -> list[str]:
    return table["text"].fill_null("").to_pylist()


def _normalise(table: pa.Table, language: str) -> pa.Table:
    layouts = table["layout"].to_pylist() if "layout" in table.column_names else [Layout.PROSE] * len(table)
    result = normaliser_of(language).normalise(_texts(table), layouts)
    new = {"text_original": table["text"], "text": result.text.strings(), "lang": result.languages.document}
    return pa.table({**{name: table[name] for name in table.column_names if name != "layout"}, **new})


@dataclass
class Normalise(beam.PTransform):
    """Puts the `text` column in standard spelling, and adds `text_original` and `lang`."""

    language: str = DEFAULT_LANGUAGE

    def expand(self, tables: beam.PCollection) -> beam.PCollection:
        return tables | "Normalise" >> beam.Map(_normalise, self.language)


def _annotate(table: pa.Table, language: str, models: Sequence[str] | None, keep: Sequence[str]) -> pa.Table:
    normaliser = normaliser_of(language)
    tokens = tokenise(_texts(table))
    known = word_columns(normaliser, tokens, normaliser.identifier.label(tokens).token)
    columns = place_columns(tokens) | known | annotate(annotators_of(language, models), tokens, known)
    ordered = {field.name: columns[field.name].cast(field.type) for field in TOKENS if field.name in columns}
    return pa.table({**{name: table[name].take(tokens.document) for name in keep}, **ordered})


@dataclass
class Annotate(beam.PTransform):
    """From tables with a `text` column to tables of its tokens, each with the document's `keep` columns."""

    keep: Sequence[str] = ()
    models: Sequence[str] | None = None
    language: str = DEFAULT_LANGUAGE

    def expand(self, tables: beam.PCollection) -> beam.PCollection:
        return tables | "Annotate" >> beam.Map(_annotate, self.language, self.models, self.keep)
