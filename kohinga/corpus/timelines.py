"""Plotting a table that has a row for each decade or year."""

from collections.abc import Sequence
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from kohinga.corpus import plots
from kohinga.corpus.counting import UNDATED

_LONGEST_GAP = 12  # A longer one is drawn as a break, so that one misread date does not squeeze the rest.


def timeline(table: pa.Table, series: Sequence[str], measure: str) -> str | None:
    """The first column is `decade` or `year`. With no dated row there is no plot."""
    by = table.column_names[0]
    if not len(dated := table.filter(pc.not_equal(table[by], UNDATED))):
        return None
    step, suffix = (10, "s") if by == "decade" else (1, "")
    years = [int(label[:4]) for label in dated[by].to_pylist()]
    labels = [f"{years[0]}{suffix}"]
    for earlier, year in pairwise(years):
        gap = [f"{between}{suffix}" for between in range(earlier + step, year, step)]
        labels += [*(gap if len(gap) <= _LONGEST_GAP else [""]), f"{year}{suffix}"]
    rows = pc.index_in(pa.array(labels), dated[by].combine_chunks())
    return plots.columns(labels, {name: dated[name].take(rows).fill_null(0).to_pylist() for name in series}, measure)
