"""Frequency lists, keywords, and how a query's rate changes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kohinga.corpus import statistics
from kohinga.corpus.counting import Tally, grouping, numbered
from kohinga.corpus.parts import Part, Scope
from kohinga.corpus.patterns import Query
from kohinga.corpus.results import with_notes
from kohinga.corpus.selection import Selection
from schemas.errors import UsageError


def frequencies(
    scope: Scope, what: Query | int, unit: str, by: str | None, min_count: int, limit: int | None
) -> pa.Table:
    tally = Tally(scope, unit, what, grouping(by))
    chosen = np.flatnonzero(tally.counts >= min_count)
    if limit is not None:
        groups = tally.group_of(tally.codes[chosen])
        members = (chosen[groups == group] for group in range(len(tally.groups)))
        chosen = np.sort(np.concatenate([chosen[:0], *(own[_best(tally.counts[own], limit)] for own in members)]))
    groups, counts, described = tally.group_of(tally.codes[chosen]), tally.counts[chosen], tally.describe(chosen)
    table = pa.table(
        {
            "group": groups,
            unit: described.text,
            "count": counts,
            "per_million": statistics.per_million(counts, tally.words[groups]),
            "documents": described.documents,
            "dispersion": described.dispersion,
        }
    ).sort_by([("group", "ascending"), ("count", "descending"), (unit, "ascending")])
    if limit is not None:
        groups = table["group"].to_numpy()
        table = table.filter(np.arange(len(groups)) - np.searchsorted(groups, groups) < limit)
    table = table.set_column(0, by, tally.groups.take(table["group"])) if by else table.remove_column(0)
    return with_notes(table, words=int(tally.words.sum()))


def _best(scores: np.ndarray, limit: int | None) -> np.ndarray:
    """Flags for the highest, with all that tie for last place: their text decides among them."""
    if limit is None or len(scores) <= limit:
        return np.ones(len(scores), np.bool_)
    return scores >= np.sort(scores)[-limit]


def keywords(scope: Scope, against: Selection, n: int, unit: str, min_count: int, limit: int | None) -> pa.Table:
    """A document that both sides take belongs to the first."""
    focus = scope.selection

    def side(part: Part) -> pa.Array:
        own = focus.takes(part.facts)
        return pa.array(np.where(own, "focus", "reference"), pa.string(), mask=~(own | against.takes(part.facts)))

    whole = Scope(scope.snapshot, Selection(language=focus.language, boilerplate=focus.boilerplate))
    tally = Tally(whole, unit, n, side)
    names = tally.groups.to_pylist()
    sizes = dict(zip(names, tally.words.tolist(), strict=True))
    if not (words := sizes.get("focus")):
        raise UsageError("the part whose keywords are wanted has no words")
    if not (other_words := sizes.get("reference")):
        raise UsageError("nothing is left to compare with; choose a part of the corpus by source or date")
    chosen = np.flatnonzero((tally.group_of(tally.codes) == names.index("focus")) & (tally.counts >= min_count))
    # The reference's group is the next, so an item's count there, if it has one, comes next.
    counts, following = tally.counts[chosen], np.minimum(chosen + 1, len(tally.codes) - 1)
    others = np.where(tally.codes[following] == tally.codes[chosen] + 1, tally.counts[following], 0)
    likelihood = statistics.log_likelihood(counts, words, others, other_words)
    keep = np.flatnonzero(counts * other_words > others * words)
    keep = keep[_best(likelihood[keep], limit)]
    counts, others, described = counts[keep], others[keep], tally.describe(chosen[keep])
    table = pa.table(
        {
            unit: described.text,
            "count": counts,
            "per_million": statistics.per_million(counts, words),
            "documents": described.documents,
            "reference_count": others,
            "reference_per_million": statistics.per_million(others, other_words),
            "log_likelihood": likelihood[keep],
            "log_ratio": statistics.log_ratio(counts, words, others, other_words),
        }
    ).sort_by([("log_likelihood", "descending"), (unit, "ascending")])
    return with_notes(table[:limit], words=words, reference_words=other_words)


def distribution(scope: Scope, query: Query, by: str) -> pa.Table:
    """Every group has a row, though it has no hit."""
    group_of = grouping(by)

    def count(part: Part) -> tuple[pa.Array, np.ndarray]:
        hits = np.diff(np.searchsorted(query.find(part).start, part.offsets))
        words = np.add.reduceat(part.counted, part.offsets[:-1], dtype=np.int64)
        return group_of(part), np.stack([hits, hits > 0, words], axis=1)

    parts = scope.map(count)
    labels, numbers = numbered([groups for groups, _ in parts])
    sums = np.zeros((len(labels), 3), np.int64)
    for groups, (_, own) in zip(numbers, parts, strict=True):
        np.add.at(sums, groups, own)
    hits, documents, words = sums.T
    rates = statistics.per_million(hits, words)
    table = pa.table({by: labels, "count": hits, "per_million": rates, "documents": documents, "words": words})
    return with_notes(table.filter(pc.greater(table["words"], 0)), words=int(words.sum()))
