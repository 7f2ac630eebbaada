"""All of a run's staged documents, numbered in one sequence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transforms.arrays import offsets_of
from transforms.staging.job import Job
from transforms.staging.parts import Part, StagedSplit
from transforms.storage.parquet import read_parquet


def id_texts(ids: np.ndarray, repeats: np.ndarray | None = None) -> list[str]:
    """The second record with an id is `id-1`, the third `id-2`."""
    texts = [f"{number:016x}" for number in ids.tolist()]
    if repeats is not None:
        for row in np.flatnonzero(repeats).tolist():
            texts[row] += f"-{repeats[row]}"
    return texts


@dataclass(frozen=True)
class Catalogue:
    job: Job
    splits: tuple[StagedSplit, ...]  # In the order of the input.

    @cached_property
    def parts(self) -> list[Part]:
        return [part for split in self.splits for part in split.parts]

    @cached_property
    def part_sources(self) -> list[int]:
        return [split.source for split in self.splits for _ in split.parts]

    @cached_property
    def offsets(self) -> np.ndarray:
        return offsets_of([part.rows for part in self.parts])

    def __len__(self) -> int:
        return int(self.offsets[-1])

    def read(self, columns: Sequence[str], documents: np.ndarray | None = None) -> pa.Table:
        """These columns of every document, or of the numbered ones in the order given."""
        if documents is None:
            return pa.concat_tables(read_parquet(self.job.store, part.file, columns) for part in self.parts)
        order = np.argsort(documents)
        ascending = documents[order]
        bounds = np.searchsorted(ascending, self.offsets)
        pieces = [
            read_parquet(self.job.store, part.file, columns).take(ascending[first:last] - offset)
            for part, offset, first, last in zip(self.parts, self.offsets, bounds, bounds[1:], strict=False)
            if first < last
        ]
        return pa.concat_tables(pieces).take(np.argsort(order))

    def repeats(self, ids: np.ndarray) -> np.ndarray:
        """For each document, how many earlier records have its id. Withdrawn ones count."""
        starts = offsets_of([part.rows + len(part.gone) for part in self.parts])
        gone = [
            (start + row, id_)
            for part, start in zip(self.parts, starts.tolist(), strict=False)
            for row, id_, _ in part.gone
        ]
        present = np.ones(starts[-1], np.bool_)
        present[[place for place, _ in gone]] = False
        every = np.empty(len(present), np.uint64)
        every[present], every[~present] = ids, np.array([id_ for _, id_ in sorted(gone)], np.uint64)
        order = np.argsort(every, kind="stable")
        repeats = np.empty(len(every), np.int32)
        repeats[order] = np.arange(len(every)) - np.searchsorted(every[order], every[order])
        return repeats[present]

    def ranks(self) -> np.ndarray:
        """Each document's claim to survive; the least wins. Open first, then the earliest, then the best marked."""
        private = [self.job.recipe.sources[source].sharing != "open" for source in self.part_sources]
        table = self.read(["date", "marked_words", "id"])
        table = table.append_column("private", pa.array(np.repeat(private, np.diff(self.offsets))))
        table = table.append_column("undated", pc.is_null(table["date"]))
        keys = [
            (name, "descending" if name == "marked_words" else "ascending")
            for name in ("private", "undated", "date", "marked_words", "id")
        ]
        ranks = np.empty(len(table), np.int64)
        ranks[pc.sort_indices(table, keys).to_numpy()] = np.arange(len(table))
        return ranks
