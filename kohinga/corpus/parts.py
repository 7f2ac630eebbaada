"""A snapshot's parts, each a file of documents and the file of their tokens, and what a question selects of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kohinga.corpus.selection import Selection
from transforms.cores import in_parallel
from transforms.storage.snapshots import Snapshot
from transforms.storage.stores import Store
from transforms.storage.tokens_file import TokensFile

Result = TypeVar("Result")


class Part(TokensFile):
    def __init__(self, store: Store, name: str, selection: Selection) -> None:
        super().__init__(store, name)
        self.selection = selection

    @cached_property
    def facts(self) -> pa.Table:
        """What the kept documents are chosen and grouped by."""
        return self.documents(["source", "date"]).take(self.rows)

    @cached_property
    def selected(self) -> np.ndarray:
        """The tokens that the filters take, boilerplate or not."""
        if self.selection.takes_every_document:
            taken = np.ones(len(self), np.bool_)
        else:
            taken = np.repeat(self.selection.takes(self.facts), np.diff(self.offsets))
        if self.selection.language:
            column = self.column("lang")
            taken &= column.where(pc.is_in(pc.utf8_lower(column.labels), pa.array([self.selection.language, ""])))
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
        names = self.snapshot.token_names()
        if self.selection.takes_every_document:
            return names
        return [name for name in names if self.selection.takes(self.part(name).documents(["source", "date"])).any()]

    def part(self, name: str) -> Part:
        return Part(self.snapshot.store, name, self.selection)

    def map(self, work: Callable[[Part], Result]) -> list[Result]:
        return list(in_parallel(lambda name: work(self.part(name)), self.names))

    def has(self, column: str) -> bool:
        """Whether any token of the snapshot has a value there. An empty corpus lacks nothing."""
        arrays = (self.part(name).array(column) for name in self.snapshot.token_names())
        return not self.snapshot.token_names() or any(array.null_count < len(array) for array in arrays)


def any_within(flags: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Whether each span of tokens holds a flagged one."""
    found = flags.take(start)
    if len(longer := np.flatnonzero(end - start > 1)):
        flagged = np.flatnonzero(flags)
        found[longer] = np.searchsorted(flagged, start[longer]) < np.searchsorted(flagged, end[longer])
    return found
