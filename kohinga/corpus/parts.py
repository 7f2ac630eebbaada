"""Reading a snapshot a part at a time.

A part is a file of documents and the file of their tokens, in text order, so neighbouring tokens are neighbouring rows.
Text columns are read as Parquet stores them, as codes into a dictionary: a test runs once for each distinct word.
"""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import BinaryIO, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kohinga.corpus.selection import Selection
from transforms.sinks.corpus import Snapshot
from transforms.storage import LocalStore

Item = TypeVar("Item")
Result = TypeVar("Result")
_MOST_THREADS = 8  # Each holds a part in memory.


def _open(snapshot: Snapshot, name: str) -> BinaryIO:
    """Arrow reads a file of its own without Python's lock, so threads gain."""
    store = snapshot.store
    return pa.OSFile(f"{store.root}/{name}") if isinstance(store, LocalStore) else store.open(name)


def read_file(snapshot: Snapshot, name: str, columns: Sequence[str] | None = None) -> pa.Table:
    with _open(snapshot, name) as file:
        return pq.ParquetFile(file, pre_buffer=False).read(columns, use_threads=False)


def read_table(snapshot: Snapshot, table: str, columns: Sequence[str] | None = None) -> pa.Table:
    return pa.concat_tables(in_parallel(lambda name: read_file(snapshot, name, columns), snapshot.names(table)))


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(work, items))


class Column(NamedTuple):
    """Token `i` has `labels[codes[i]]`. The last label is the empty one, which stands for null."""

    codes: np.ndarray
    labels: pa.Array

    def where(self, flags: pa.Array) -> np.ndarray:
        """From a flag for each label, a flag for each token."""
        table = np.asarray(flags)
        chosen = np.flatnonzero(table)
        if len(chosen) > 1:
            return table.take(self.codes)
        return self.codes == int(chosen[0]) if len(chosen) else np.zeros(len(self.codes), np.bool_)


class Part:
    """It keeps what it has read, so make one for a piece of work and then let it go."""

    def __init__(self, snapshot: Snapshot, name: str, selection: Selection) -> None:
        self.snapshot, self.name, self.selection = snapshot, name, selection
        self._arrays: dict[str, pa.Array] = {}
        self._columns: dict[str, Column] = {}

    def __len__(self) -> int:
        return self._metadata.num_rows

    @cached_property
    def _metadata(self) -> pq.FileMetaData:
        with _open(self.snapshot, self.name) as file:
            return pq.read_metadata(file)

    @cached_property
    def _note(self) -> dict[str, list[int]]:
        """The file's footer lists its documents, which saves reading `document_id`."""
        return json.loads(self._metadata.metadata[b"kohinga"])

    def documents(self, columns: Sequence[str] | None = None) -> pa.Table:
        """Every document of the part, kept or not."""
        folder, _, file = self.name.rsplit("/", 2)
        return read_file(self.snapshot, f"{folder}/documents/{file}", columns)

    def array(self, name: str) -> pa.Array:
        if name not in self._arrays:
            with _open(self.snapshot, self.name) as file:
                reader = pq.ParquetFile(file, metadata=self._metadata, read_dictionary=[name], pre_buffer=False)
                chunks = reader.read([name], use_threads=False)[name]
            self._arrays[name] = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        return self._arrays[name]

    def numbers(self, name: str) -> np.ndarray:
        return np.asarray(self.array(name))

    def column(self, name: str) -> Column:
        if name not in self._columns:
            array = self.array(name)
            codes = array.indices.fill_null(len(array.dictionary)) if array.null_count else array.indices
            self._columns[name] = Column(codes.to_numpy(), pa.concat_arrays([array.dictionary, pa.array([""])]))
        return self._columns[name]

    @cached_property
    def opens_document(self) -> np.ndarray:
        flags = np.zeros(len(self) + 1, np.bool_)
        flags[self.offsets] = True
        return flags[:-1]

    @cached_property
    def opens_sentence(self) -> np.ndarray:
        return self.opens_document | changes(self.numbers("sentence"))

    @cached_property
    def offsets(self) -> np.ndarray:
        """Kept document `d` is tokens `offsets[d]` to `offsets[d + 1]`."""
        return np.cumsum([0, *self._note["tokens"]])

    @cached_property
    def rows(self) -> np.ndarray:
        """Each kept document's row in `documents()`."""
        return np.array(self._note["rows"], np.int64)

    @cached_property
    def facts(self) -> pa.Table:
        """What the kept documents are chosen and grouped by."""
        return self.documents(["source", "date"]).take(self.rows)

    def document_of(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.offsets, tokens, "right") - 1

    @cached_property
    def is_word(self) -> np.ndarray:
        """Punctuation and numbers have no language."""
        return np.asarray(self.array("lang").is_valid())

    @cached_property
    def selected(self) -> np.ndarray:
        """The tokens that the filters take, boilerplate or not."""
        if self.selection.takes_every_document:
            taken = np.ones(len(self), np.bool_)
        else:
            taken = np.repeat(self.selection.takes(self.facts), np.diff(self.offsets))
        if self.selection.language:
            column = self.column("lang")
            taken &= column.where(pc.is_in(column.labels, pa.array([self.selection.language, ""])))
        return taken

    @cached_property
    def counted(self) -> np.ndarray:
        """The words that make up the corpus's size."""
        words = self.selected & self.is_word
        return words if self.selection.boilerplate else words & ~self.numbers("boilerplate")


@dataclass(frozen=True)
class Scope:
    """One snapshot, held for a whole question, and what is selected from it."""

    snapshot: Snapshot
    selection: Selection

    @cached_property
    def names(self) -> list[str]:
        """The tokens files with something selected."""
        if not self.snapshot.manifest["counts"]["kept"]:
            return []
        names = self.snapshot.names("tokens")
        if self.selection.takes_every_document:
            return names
        return [name for name in names if self.selection.takes(self.part(name).documents(["source", "date"])).any()]

    def part(self, name: str) -> Part:
        return Part(self.snapshot, name, self.selection)

    def map(self, work: Callable[[Part], Result]) -> list[Result]:
        return in_parallel(lambda name: work(self.part(name)), self.names)

    def has(self, column: str) -> bool:
        """Whether any token of the snapshot has a value there. An empty corpus lacks nothing."""
        arrays = (self.part(name).array(column) for name in self.snapshot.names("tokens"))
        return not self.snapshot.manifest["counts"]["kept"] or any(array.null_count < len(array) for array in arrays)


def changes(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts."""
    flags = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=flags[1:])
    return flags


def any_within(flags: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Whether each span of tokens holds a flagged one."""
    found = flags.take(start)
    if len(longer := np.flatnonzero(end - start > 1)):
        flagged = np.flatnonzero(flags)
        found[longer] = np.searchsorted(flagged, start[longer]) < np.searchsorted(flagged, end[longer])
    return found
