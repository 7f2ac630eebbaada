"""The words that keep a query company."""

import numpy as np
import pyarrow as pa

from kohinga.corpus import statistics
from kohinga.corpus.counting import check_unit, numbered, unit_column
from kohinga.corpus.parts import Part, Scope
from kohinga.corpus.patterns import Query
from kohinga.corpus.results import with_notes

MEASURES = ("log_dice", "mi", "count")


def collocates(
    scope: Scope, query: Query, unit: str, left: int, right: int, sort: str, min_count: int, limit: int | None
) -> pa.Table:
    check_unit(scope, unit)

    def count(part: Part) -> tuple[pa.Array, int, np.ndarray]:
        start, end, _ = query.find(part)
        codes, labels = unit_column(part, unit)
        codes = codes[part.counted]
        near = _near(part, start, end, left, right) if len(start) else start
        return (
            labels,
            len(start),
            np.stack([np.bincount(own, minlength=len(labels)) for own in (codes[near], codes)], 1),
        )

    parts = scope.map(count)
    vocabulary, numbers = numbered([labels for labels, _, _ in parts])
    sums = np.zeros((len(vocabulary), 2), np.int64)
    for own, (_, _, counts) in zip(numbers, parts, strict=True):
        np.add.at(sums, own, counts)
    hits, words = sum(hits for _, hits, _ in parts), int(sums[:, 1].sum())
    chosen = np.flatnonzero(sums[:, 0] >= min_count)
    together, overall = sums[chosen].T
    table = pa.table(
        {
            unit: vocabulary.take(chosen),
            "count": together,
            "frequency": overall,
            "log_dice": statistics.log_dice(together, hits, overall),
            "mi": statistics.mutual_information(together, hits, overall, words),
        }
    ).sort_by([(sort, "descending"), ("count", "descending"), (unit, "ascending")])
    return with_notes(table[:limit], hits=hits, words=words)


def _near(part: Part, start: np.ndarray, end: np.ndarray, left: int, right: int) -> np.ndarray:
    """Flags for the counted words in a hit's window and sentence. One in two windows still counts once."""
    sentences = np.flatnonzero(np.append(part.opens_sentence, True))
    opening = sentences[np.searchsorted(sentences, start, "right") - 1]
    closing = sentences[np.searchsorted(sentences, end)]
    words_before = np.zeros(len(part) + 1, np.int32)
    np.cumsum(part.counted, out=words_before[1:])
    low, before, after, high = map(words_before.take, (opening, start, end, closing))
    near = np.zeros(words_before[-1], np.bool_)
    for distance in range(left):
        near[(before - 1 - distance)[before - distance > low]] = True
    for distance in range(right):
        near[(after + distance)[after + distance < high]] = True
    return near
