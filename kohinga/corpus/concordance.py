"""Hits in their context."""

import random
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kohinga.corpus.conditions import OneOf
from kohinga.corpus.parts import Part, Scope, any_within
from kohinga.corpus.patterns import PREDICTED, Hits, Query
from kohinga.corpus.results import with_notes
from transforms.arrays import compact, offsets_of
from transforms.cores import in_parallel

ORDERS = ("left", "hit", "right", "date")
SORTED_TOKENS = 5
_FACTS = ("source", "date", "url", "title")
LINES = pa.schema(
    [
        *((name, pa.string()) for name in ("left", "hit", "right", "spelling", *_FACTS, "document_id")),
        *((name, pa.int32()) for name in ("start", "end")),
    ]
)
_CONVERTED = OneOf("spelling", frozenset({"converted"}))
_LAST = "\U0010ffff"


def concordance(
    scope: Scope,
    query: Query,
    *,
    sort: str | None,
    sample: int | None,
    seed: int,
    page: slice,
    context: int,
    original: bool,
) -> pa.Table:
    """Hits are found as numbers; only those on the page are made into text."""
    found = scope.map(query.find)
    offsets = np.cumsum([0, *(len(hits.start) for hits in found)])
    total = int(offsets[-1])
    chosen = np.arange(total)  # Hits are numbered through the corpus.
    if sample is not None and sample < total:
        chosen = np.array(sorted(random.Random(seed).sample(range(total), sample)), np.int64)

    def by_part(numbers: np.ndarray) -> list[tuple[str, Hits, np.ndarray]]:
        pieces = zip(
            scope.names, found, np.split(numbers, np.searchsorted(numbers, offsets[1:])), offsets, strict=False
        )
        return [
            (name, Hits(hits.start[own - first], hits.end[own - first]), own)
            for name, hits, own, first in pieces
            if len(own)
        ]

    if sort and len(chosen):
        leaders = in_parallel(lambda own: _leaders(scope.part(own[0]), *own[1:], sort, page.stop), by_part(chosen))
        keys = pa.concat_tables(leaders)
        chosen = keys.sort_by([(name, "ascending") for name in keys.column_names])["number"].to_numpy()
    shown = chosen[page]
    lines = in_parallel(lambda own: _lines(scope.part(own[0]), own[1], context, original), by_part(np.sort(shown)))
    table = pa.concat_tables([LINES.empty_table(), *lines])
    if sort:
        table = table.take(np.argsort(np.argsort(shown)))
    return with_notes(table, hits=total, in_boilerplate=sum(hits.in_boilerplate for hits in found))


def _leaders(part: Part, hits: Hits, numbers: np.ndarray, sort: str, wanted: int | None) -> pa.Table:
    """The part's first hits in sorted order, with the keys that merge them with other parts'."""
    document = part.document_of(hits.start)
    if sort == "date":
        labels, keys = part.facts["date"].fill_null(_LAST).combine_chunks(), [document]
    else:
        codes, labels = part.column("key")
        first, step = {"left": (hits.start - 1, -1), "hit": (hits.start, 1), "right": (hits.end, 1)}[sort]
        low, high = part.offsets[document], part.offsets[document + 1]
        places = (first + step * distance for distance in range(SORTED_TOKENS))
        keys = [np.where((low <= at) & (at < high), codes.take(at, mode="clip"), len(labels) - 1) for at in places]
    ranks = pc.rank(labels, tiebreaker="dense").to_numpy()
    order = np.lexsort([ranks[key] for key in reversed(keys)])[:wanted]
    return pa.table({**{str(n): labels.take(key[order]) for n, key in enumerate(keys)}, "number": numbers[order]})


def _lines(part: Part, hits: Hits, context: int, original: bool) -> pa.Table:
    prefix, text = ("original_", "text_original") if original else ("", "text")
    starts, ends = part.numbers(f"{prefix}start"), part.numbers(f"{prefix}end")
    document = part.document_of(hits.start)
    first = np.maximum(hits.start - context, part.offsets[document])
    last = np.minimum(hits.end + context, part.offsets[document + 1]) - 1
    documents, rows = part.documents(["id", text, *_FACTS]), part.rows[document]
    needed, places = compact(rows, len(documents))
    texts = documents[text].take(needed).to_pylist()
    whole, base = "".join(texts), offsets_of(list(map(len, texts)))[places]
    cuts = starts[first], starts[hits.start], ends[hits.end - 1], ends[last]
    columns = {}
    for name, (low, high) in zip(
        ("left", "hit", "right"), pairwise((base + cut).tolist() for cut in cuts), strict=True
    ):
        pieces = pa.array([whole[start:end] for start, end in zip(low, high, strict=True)], pa.string())
        columns[name] = pc.binary_join(pc.utf8_split_whitespace(pc.utf8_trim_whitespace(pieces)), " ")
    changed = [any_within(condition(part), hits.start, hits.end) for condition in (PREDICTED, _CONVERTED)]
    return pa.table(
        {
            **columns,
            "spelling": pa.array(["predicted", "converted", "attested"]).take(np.select(changed, [0, 1], 2)),
            **{name: documents[name].take(rows) for name in _FACTS},
            "document_id": documents["id"].take(rows),
            "start": cuts[1],
            "end": cuts[2],
        },
        LINES,
    )
