"""All of a run's staged documents, numbered in one sequence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transforms.arrays import find_sorted, offsets_of, runs
from transforms.staging.job import Job
from transforms.staging.parts import Part, StagedSplit


def id_texts(ids: np.ndarray, repeats: np.ndarray | None = None) -> pa.Array:
    """In hexadecimal. The second record with an id is `id-1`, the third `id-2`."""
    digits = pa.py_buffer(ids.astype(">u8").tobytes().hex().encode())
    texts = pa.FixedSizeBinaryArray.from_buffers(pa.binary(16), len(ids), [None, digits]).cast(pa.string())
    if repeats is None or not repeats.any():
        return texts
    counts = pa.array(np.ascontiguousarray(repeats), mask=repeats == 0).cast(pa.string())
    return pc.binary_join_element_wise(texts, counts, "-", null_handling="skip")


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
            return pa.concat_tables(part.read(self.job.store, columns) for part in self.parts)
        order = np.argsort(documents)
        ascending = documents[order]
        bounds = np.searchsorted(ascending, self.offsets)
        pieces = [
            part.read(self.job.store, columns).take(ascending[first:last] - offset)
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
        numbers, counts = runs(np.sort(every))
        shared = np.flatnonzero(find_sorted(numbers[counts > 1], every) >= 0)  # Few are, which spares a slow sort.
        order = shared[np.argsort(every[shared], kind="stable")]
        repeats = np.zeros(len(every), np.int32)
        repeats[order] = np.arange(len(order)) - np.searchsorted(every[order], every[order])
        return repeats[present]

    def ranks(self) -> np.ndarray:
        """Each document's claim to survive; the least wins. Open first, then the earliest, then the best marked."""
        private = [self.job.recipe.sources[source].sharing != "open" for source in self.part_sources]
        table = self.read(["date", "marked_words", "id"])
        dates = table["date"].combine_chunks().dictionary_encode()
        earliness = pc.rank(dates.dictionary).take(dates.indices).fill_null(len(dates.dictionary) + 1).to_numpy()
        claims = np.repeat(private, np.diff(self.offsets)).astype(np.int64) << 62 | earliness.astype(np.int64) << 32
        ranks = np.empty(len(table), np.int64)
        ranks[np.lexsort((table["id"].to_numpy(), claims - table["marked_words"].to_numpy()))] = np.arange(len(table))
        return ranks
