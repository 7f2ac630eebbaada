"""One page that describes a corpus. It quotes no private source, so it can be passed round."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from kohinga.corpus import plots
from kohinga.corpus.counting import group_labels
from kohinga.corpus.database import connect
from kohinga.corpus.pages import render
from kohinga.corpus.parts import Part, Scope
from kohinga.corpus.selection import Selection
from kohinga.corpus.timelines import timeline
from schemas.tables import RIGHTS
from transforms.storage.parquet import read_parquet
from transforms.storage.snapshots import Snapshot

_MOST_BARS, _MOST_SERIES, _CLUSTERS, _EXCERPT = 15, 6, 10, 120
_COLUMNS = ("id", "source", "date", "lang", "status", "convention", "words", "ocr_quality", "cluster_size")
_FATES = ("kept", "duplicate", "other_language", "rejected", "withdrawn")
_WORDS = pa.schema([("source", pa.string()), ("key", pa.string()), ("uses", pa.int64()), ("repeated", pa.int64())])
_LABELLED = pa.schema([*((name, pa.string()) for name in ("kind", "decade", "label")), ("uses", pa.int64())])


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    table: pa.Table
    plot: str | None = None


def report_page(snapshot: Snapshot) -> str:
    documents = snapshot.table("documents", _COLUMNS)
    documents = documents.append_column("decade", group_labels(documents, "decade"))
    parts = Scope(snapshot, Selection()).map(_token_counts)
    with connect(
        documents=documents,
        rejects=snapshot.table("rejects", ["source", "reason"]),
        words=pa.concat_tables([_WORDS.empty_table(), *(words for words, _ in parts)]),
        labelled=pa.concat_tables([_LABELLED.empty_table(), *(labelled for _, labelled in parts)]),
    ) as database:
        sections = [
            _size(database),
            _fates(snapshot),
            *_languages(database),
            *_over_time(database),
            _quality(database),
            _clusters(database, snapshot),
            _rejects(database),
            _rights(snapshot),
        ]
    return render("report.html", name=Path(snapshot.store.root).name, manifest=snapshot.manifest, sections=sections)


def _token_counts(part: Part) -> tuple[pa.Table, pa.Table]:
    """Uses of each key, and of each language and sense in each decade."""
    codes, labels = part.column("key")
    uses, repeated = (
        np.bincount(codes[flags], minlength=len(labels))
        for flags in (part.is_word, part.is_word & part.numbers("boilerplate"))
    )
    words = pa.table([pa.repeat(part.facts["source"][0], len(labels)), labels, uses, repeated], _WORDS).filter(uses > 0)
    decades = group_labels(part.facts, "decade").dictionary_encode()
    decade = np.repeat(decades.indices.to_numpy(), np.diff(part.offsets))[part.counted]
    tables = []
    for kind in ("lang", "sense"):
        codes, labels = part.column(kind)
        uses = np.bincount(decade * len(labels) + codes[part.counted])
        when, label = np.divmod(found := np.flatnonzero(uses), len(labels))
        columns = [pa.repeat(kind, len(found)), decades.dictionary.take(when), labels.take(label), uses[found]]
        tables.append(pa.table(columns, _LABELLED).filter(label < len(labels) - 1))
    return words, pa.concat_tables(tables)


def _ask(database: DuckDBPyConnection, statement: str, *parameters: object) -> pa.Table:
    return database.sql(statement, params=parameters).to_arrow_table()


def _bars(table: pa.Table, series: Sequence[str], measure: str) -> str | None:
    """The first rows, labelled by the first column."""
    top = table[:_MOST_BARS]
    values = {name.replace("_", " "): top[name].to_pylist() for name in series}
    return plots.bars(top.column(0).to_pylist(), values, measure) if len(top) else None


def _size(database: DuckDBPyConnection) -> Section:
    table = _ask(
        database,
        """SELECT coalesce(source, 'The whole corpus') AS source, coalesce(sum(uses), 0)::BIGINT AS tokens,
                  count(DISTINCT key) AS types, coalesce(sum(repeated), 0)::BIGINT AS boilerplate
           FROM words GROUP BY ROLLUP (words.source) ORDER BY grouping(words.source), tokens DESC, words.source""",
    )
    note = (
        "Tokens are the words of kept documents, without punctuation or numbers. Types ignore case and vowel length. "
        "Boilerplate is the tokens in repeated text, such as mastheads, which searches and counts leave out."
    )
    return Section("Size", note, table, _bars(table[:-1], ["tokens"], "tokens"))


def _fates(snapshot: Snapshot) -> Section:
    sources = sorted(snapshot.manifest["sources"], key=lambda source: -source["read"])
    fates = [fate for fate in _FATES if fate != "withdrawn" or snapshot.manifest["counts"][fate]]
    rows = [*sources, {"source": "The whole corpus", **snapshot.manifest["counts"]}]
    table = pa.Table.from_pylist(rows).select(["source", "read", *fates])
    note = "Every record that was read is kept, a duplicate, in another language or rejected."
    note += " Withdrawn records are not among them." * ("withdrawn" in fates)
    return Section("Where every record went", note, table, _bars(table[:-1], fates, "records"))


def _languages(database: DuckDBPyConnection) -> list[Section]:
    documents = _ask(
        database,
        """SELECT coalesce(lang, 'und') AS language, count(*) FILTER (status = 'kept') AS kept,
                  count(*) FILTER (status = 'duplicate') AS duplicate,
                  count(*) FILTER (status = 'other_language') AS other_language
           FROM documents GROUP BY 1 ORDER BY count(*) DESC, 1""",
    )
    words = _ask(
        database,
        """SELECT label AS language, sum(uses)::BIGINT AS words, 100 * sum(uses) / sum(sum(uses)) OVER () AS percent
           FROM labelled WHERE kind = 'lang' GROUP BY label ORDER BY words DESC, label""",
    )
    note = "Each document's main language, as a model judged it: mi is Māori, en English and und undecided."
    return [
        Section("Languages of documents", note, documents, _bars(documents, _FATES[:3], "documents")),
        Section("Languages of words", "In kept documents, without boilerplate.", words),
    ]


def _over_time(database: DuckDBPyConnection) -> list[Section]:
    kept = "FROM documents WHERE status = 'kept' GROUP BY ALL"
    questions = [
        ("Words over time", "Words of kept documents.", "words", f"SELECT decade, source, sum(words)::BIGINT {kept}"),
        (
            "Spelling conventions over time",
            "How each kept document marked long vowels, before Kohinga respelt it.",
            "% of documents",
            f"SELECT decade, replace(coalesce(convention, 'none'), '_', ' '), count(*) {kept}",
        ),
        (
            "Geographic senses by decade",
            "Uses of the landscape words, by the sense that a model gave them.",
            "% of uses",
            "SELECT decade, label, sum(uses)::BIGINT FROM labelled WHERE kind = 'sense' GROUP BY ALL",
        ),
    ]
    sections = []
    for title, note, measure, statement in questions:
        counts = _by_decade(database.execute(statement).fetchall())
        series = counts.column_names[1:]
        plot = timeline(_percentages(counts) if measure.startswith("%") else counts, series, measure)
        note += " Undated documents are in the table only." if plot else " No document has a date." * bool(len(counts))
        sections.append(Section(title, note, counts, plot))
    return sections


def _by_decade(rows: list[tuple[str, str, int]]) -> pa.Table:
    """A column for each of the commonest labels, and one for the rest."""
    totals: Counter[str] = Counter()
    for _, label, count in rows:
        totals[label] += count
    labels = sorted(totals, key=lambda label: (-totals[label], label))
    names = {label: label if place < _MOST_SERIES else "all the rest" for place, label in enumerate(labels)}
    decades = sorted({decade for decade, _, _ in rows})
    columns = {name: dict.fromkeys(decades, 0) for name in names.values()}
    for decade, label, count in rows:
        columns[names[label]][decade] += count
    values = [pa.array(decades, pa.string()), *(list(column.values()) for column in columns.values())]
    return pa.table(values, ["decade", *(f"{name} " if name == "decade" else name for name in columns)])


def _percentages(counts: pa.Table) -> pa.Table:
    totals = np.maximum(np.sum(counts.columns[1:], axis=0), 1)
    return pa.table(
        [counts[0], *(100 * column.to_numpy() / totals for column in counts.columns[1:])], counts.column_names
    )


def _quality(database: DuckDBPyConnection) -> Section:
    judged = "FROM documents WHERE status = 'kept' AND ocr_quality IS NOT NULL"
    table = _ask(
        database,
        f"""SELECT source, count(*) AS documents, 100 * median(ocr_quality) AS "median %",
                   count(*) FILTER (ocr_quality < 0.8) AS "under 80%" {judged} GROUP BY source ORDER BY 3, 1""",
    )
    bands = _ask(database, f"SELECT least(floor(ocr_quality * 20), 19)::INT * 5, count(*) {judged} GROUP BY 1")
    plot = None
    if len(bands):
        counts = dict.fromkeys(range(0, 100, 5), 0) | dict(zip(*(column.to_pylist() for column in bands), strict=True))
        along = "words that look rightly read, in bands of 5%"
        plot = plots.columns([f"{band}%" for band in counts], {"documents": list(counts.values())}, "documents", along)
    note = "The share of each kept document's words that look rightly read. Typed text is scored too, for comparison."
    return Section("OCR quality", note, table, plot)


def _clusters(database: DuckDBPyConnection, snapshot: Snapshot) -> Section:
    table = _ask(
        database,
        """SELECT cluster_size AS copies, source, date, words, id AS document FROM documents
           WHERE status <> 'duplicate' AND cluster_size > 1 ORDER BY copies DESC, words DESC, id LIMIT ?""",
        _CLUSTERS,
    )
    ids, openings = table["document"].combine_chunks(), {}
    for name in snapshot.names("documents"):
        if pc.any(found := pc.is_in(read_parquet(snapshot.store, name, ["id"])["id"], ids)).as_py():
            for row in read_parquet(snapshot.store, name, ["id", "text", "sharing"]).filter(found).to_pylist():
                text = shorten(row["text"][: 4 * _EXCERPT], _EXCERPT, placeholder="…")
                openings[row["id"]] = text if row["sharing"] == "open" else "(private)"
    table = table.append_column("opening", pa.array([openings[id] for id in ids.to_pylist()], pa.string()))
    note = "The copy that stands for each cluster. Text is quoted only from open sources."
    return Section("The largest duplicate clusters", note, table)


def _rejects(database: DuckDBPyConnection) -> Section:
    table = _ask(
        database,
        """SELECT split_part(reason, ': ', 1) AS reason, count(*) AS records,
                  string_agg(DISTINCT source, ', ' ORDER BY source) AS sources
           FROM rejects GROUP BY 1 ORDER BY records DESC, 1""",
    )
    note = "The corpus's rejects table gives each one's file and place."
    return Section("Rejects by reason", note, table, _bars(table, ["records"], "records"))


def _rights(snapshot: Snapshot) -> Section:
    names = ("source", *RIGHTS)
    rows = [{name: source[name] or "not stated" for name in names} for source in snapshot.manifest["sources"]]
    note = "Kaitiaki are a source's guardians. Only open sources go into a public export."
    return Section("Licences and kaitiaki", note, pa.Table.from_pylist(rows))
