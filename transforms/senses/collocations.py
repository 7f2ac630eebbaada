"""Collocations, found by how often two words meet and how much their distance varies."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transforms.learning.unlabelled import Text
from transforms.senses.lexicon import Lexicon
from transforms.senses.sampling import uses_by_batch
from transforms.senses.uses import Uses

WINDOW = 10
COUNTS = pa.schema({"word": pa.int64(), "collocate": pa.string(), "distance": pa.int64(), "count": pa.int64()})
_KEYS = COUNTS.names[:3]

CollocationCounter = Callable[[Sequence[Text], Lexicon], pa.Table]


def count_collocations(texts: Sequence[Text], lexicon: Lexicon) -> pa.Table:
    """How often each collocate lies at each distance, in words, from each word of the lexicon."""
    return summed(map(_counts_in, uses_by_batch(texts, lexicon)))


def _counts_in(uses: Uses) -> pa.Table:
    near = uses.near(WINDOW)
    use, place = np.nonzero(near)
    collocates = pa.array(uses.folded, pa.string()).take(near[use, place])
    columns = [uses.word[use], collocates, uses.distances[use, place], np.ones(len(use), np.int64)]
    return summed([pa.table(columns, COUNTS.names).cast(COUNTS)])


def summed(tables: Iterable[pa.Table]) -> pa.Table:
    sums = pa.concat_tables([COUNTS.empty_table(), *tables]).group_by(_KEYS).aggregate([("count", "sum")])
    return (
        sums.select([*_KEYS, "count_sum"]).rename_columns(COUNTS.names).sort_by([(key, "ascending") for key in _KEYS])
    )


def statistics(counts: pa.Table) -> pa.Table:
    """Each pair's `frequency`, and the `mean` and sample standard `deviation` of its distance (NaN if met once)."""
    first = pc.multiply(counts["count"], counts["distance"])
    moments = counts.append_column("first", first).append_column("second", pc.multiply(first, counts["distance"]))
    sums = moments.group_by(_KEYS[:2]).aggregate([(name, "sum") for name in ("count", "first", "second")])
    n, total, squares = (sums[f"{name}_sum"].to_numpy().astype(np.float64) for name in ("count", "first", "second"))
    with np.errstate(invalid="ignore"):
        deviation = np.sqrt(np.maximum(squares - total**2 / n, 0) / (n - 1))
    columns = {"frequency": sums["count_sum"], "mean": total / n, "deviation": deviation}
    table = pa.table({"word": sums["word"], "collocate": sums["collocate"], **columns})
    return table.sort_by([("word", "ascending"), ("frequency", "descending"), ("collocate", "ascending")])
