"""The questions that a corpus answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

import pyarrow as pa
import pyarrow.compute as pc

from kohinga.corpus import collocates, concordance, frequencies
from kohinga.corpus.parts import Scope
from kohinga.corpus.query import parse_query
from kohinga.corpus.selection import Filters, Selection
from schemas.errors import UsageError, check_choice, check_range
from schemas.paths import AnyPath
from schemas.tables import TABLES
from transforms.storage.drafts import write_text
from transforms.storage.parquet import read_parquet
from transforms.storage.snapshots import open_snapshot

MOST_N, MOST_WINDOW, MOST_CONTEXT = 8, 50, 1000


class Corpus:
    """Each call reads the snapshot that is current when it starts. docs/searching.md explains the arguments.

    The filters are `source`, `since`, `until`, `language` and `boilerplate`.
    """

    def __init__(self, folder: AnyPath) -> None:
        self.folder = open_snapshot(folder).store.root

    def __repr__(self) -> str:
        return f"kohinga.open({self.folder!r})"

    @property
    def manifest(self) -> dict[str, Any]:
        return open_snapshot(self.folder).manifest

    def documents(self, columns: Sequence[str] | None = None) -> pa.Table:
        return self._table("documents", columns)

    def tokens(self, columns: Sequence[str] | None = None) -> pa.Table:
        return self._table("tokens", columns)

    def rejects(self, columns: Sequence[str] | None = None) -> pa.Table:
        return self._table("rejects", columns)

    def document(self, id: str) -> dict[str, Any]:
        """One row of `documents`."""
        snapshot = open_snapshot(self.folder)
        for name in snapshot.names("documents"):
            if (row := pc.index(read_parquet(snapshot.store, name, ["id"])["id"], id).as_py()) >= 0:
                return read_parquet(snapshot.store, name).slice(row, 1).to_pylist()[0]
        raise UsageError(f"no document has the id {id!r}")

    def sql(self, statement: str, parameters: Sequence[object] = ()) -> pa.Table:
        """DuckDB's SQL over `documents`, `tokens` and `rejects`. Each `?` takes a parameter."""
        from kohinga.corpus.database import run_sql

        return run_sql(open_snapshot(self.folder), statement, parameters)

    def search(
        self,
        query: str,
        *,
        exact: bool = False,
        attested: bool = False,
        sort: str | None = None,
        sample: int | None = None,
        seed: int = 0,
        limit: int | None = None,
        offset: int = 0,
        context: int = 8,
        original: bool = False,
        **filters: Unpack[Filters],
    ) -> pa.Table:
        """A concordance. The schema's metadata has `hits`, the number before sampling and paging."""
        if sort is not None:
            check_choice("an order", sort, concordance.ORDERS)
        check_range("sample", sample, 1)
        check_range("limit", limit, 1)
        check_range("offset", offset, 0)
        check_range("context", context, 0, MOST_CONTEXT)
        scope, page = self._scope(filters), slice(offset, limit and offset + limit)
        parsed = parse_query(scope, query, exact, attested)
        return concordance.concordance(
            scope, parsed, sort=sort, sample=sample, seed=seed, page=page, context=context, original=original
        )

    def frequencies(
        self,
        query: str | None = None,
        *,
        n: int = 1,
        unit: str = "word",
        by: str | None = None,
        min_count: int = 1,
        limit: int | None = None,
        exact: bool = False,
        attested: bool = False,
        **filters: Unpack[Filters],
    ) -> pa.Table:
        """Words or n-grams, commonest first, or else what a query matches. `limit` is for each group."""
        _check_list(min_count, limit, n)
        if query is not None and n != 1:
            raise UsageError("give a query or a length of n-gram, not both; `te *` counts the pairs that start with te")
        if query is None and (exact or attested):
            raise UsageError("exact and attested apply to a query; `*` is a query for every word")
        scope = self._scope(filters)
        what = n if query is None else parse_query(scope, query, exact, attested)
        return frequencies.frequencies(scope, what, unit, by, min_count, limit)

    def distribution(
        self, query: str, *, by: str = "decade", exact: bool = False, attested: bool = False, **filters: Unpack[Filters]
    ) -> pa.Table:
        """A query's hits, all together, in each source, decade or year."""
        scope = self._scope(filters)
        return frequencies.distribution(scope, parse_query(scope, query, exact, attested), by)

    def keywords(
        self,
        *,
        against: Filters | None = None,
        n: int = 1,
        unit: str = "word",
        min_count: int = 1,
        limit: int | None = None,
        **filters: Unpack[Filters],
    ) -> pa.Table:
        """What is commoner in the filtered part than in `against`, which is by default the rest of the corpus."""
        _check_list(min_count, limit, n)
        for name in against or ():
            check_choice("a way to choose the reference", name, ("source", "since", "until"))
        scope = self._scope(filters)
        return frequencies.keywords(scope, Selection.of(scope.snapshot, against or {}), n, unit, min_count, limit)

    def collocates(
        self,
        query: str,
        *,
        left: int = 5,
        right: int = 5,
        unit: str = "word",
        sort: str = "log_dice",
        min_count: int = 1,
        limit: int | None = None,
        exact: bool = False,
        attested: bool = False,
        **filters: Unpack[Filters],
    ) -> pa.Table:
        """The words near a query's hits and in the same sentence."""
        _check_list(min_count, limit)
        check_choice("a measure", sort, collocates.MEASURES)
        check_range("left", left, 0, MOST_WINDOW)
        check_range("right", right, 0, MOST_WINDOW)
        scope = self._scope(filters)
        parsed = parse_query(scope, query, exact, attested)
        return collocates.collocates(scope, parsed, unit, left, right, sort, min_count, limit)

    def report(self, out: AnyPath) -> Path:
        """Write one HTML page that describes the corpus."""
        from kohinga.corpus.report import report_page

        write_text([report_page(open_snapshot(self.folder))], out)
        return Path(out)

    def explore(self, port: int = 8642) -> None:
        """Serve the search page on this machine, until interrupted."""
        from kohinga.corpus.explore import serve

        check_range("port", port, 0, 65535)
        serve(self, port)

    def export(
        self,
        out: AnyPath | None,
        format: str | None = None,
        *,
        public: bool = False,
        text: str = "standard",
        source: str | Sequence[str] | None = None,
        since: str | int | None = None,
        until: str | int | None = None,
    ) -> pa.Table:
        """Write the kept documents, to standard output if `out` is None. Returns what each source gave."""
        from kohinga.corpus.export import export

        return export(self._scope({"source": source, "since": since, "until": until}), out, format, public, text)

    def _scope(self, filters: Filters) -> Scope:
        snapshot = open_snapshot(self.folder)
        return Scope(snapshot, Selection.of(snapshot, filters))

    def _table(self, table: str, columns: Sequence[str] | None) -> pa.Table:
        for name in columns or ():
            check_choice(f"a column of {table}", name, TABLES[table].names)
        return open_snapshot(self.folder).table(table, columns)


def _check_list(min_count: int, limit: int | None, n: int = 1) -> None:
    check_range("min_count", min_count, 1)
    check_range("limit", limit, 1)
    check_range("n", n, 1, MOST_N)
