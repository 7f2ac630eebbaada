"""A document's two texts, cut at the same places so that they stay level."""

from itertools import pairwise
from typing import Any

import numpy as np

from kohinga.corpus.parts import Scope
from kohinga.corpus.patterns import PREDICTED
from schemas.errors import UsageError

Pieces = list[tuple[str, tuple[str, ...]]]  # Text, and whether it is `predicted`, a `hit`, and the hit's `first` token.
_ROW_TOKENS = 60  # A row ends with the sentence that passes this.


def side_by_side(scope: Scope, id: str, hit: range, original: bool) -> tuple[dict[str, Any], list[tuple[Pieces, ...]]]:
    """A kept document and its rows. `hit` is characters of the original text, or else of the standard one."""
    for part in map(scope.part, scope.names):
        ids = part.documents(["id"])["id"].take(part.rows).to_pylist()
        if id in ids:
            break
    else:
        raise UsageError("no kept document has that id; it may have been withdrawn")
    number = ids.index(id)
    document = part.documents().slice(part.rows[number], 1).to_pylist()[0]
    own = slice(*part.offsets[number : number + 2])
    places = part.numbers("original_start" if original else "start")[own]
    is_hit, predicted = (hit.start <= places) & (places < hit.stop), PREDICTED(part)[own]
    cuts = [0]
    for first in np.flatnonzero(part.opens_sentence[own]).tolist():
        if first - cuts[-1] >= _ROW_TOKENS:
            cuts.append(first)
    first_hit = np.argmax(is_hit)

    def side(text: str, prefix: str, dotted: np.ndarray) -> list[Pieces]:
        start, end = (part.numbers(prefix + name)[own].tolist() for name in ("start", "end"))
        edges, rows = [0, *(start[cut] for cut in cuts[1:]), len(text)], []
        for (first, last), (place, limit) in zip(pairwise([*cuts, len(start)]), pairwise(edges), strict=True):
            pieces: Pieces = []
            for token in (first + np.flatnonzero((is_hit | dotted)[first:last])).tolist():
                flags = {
                    "hit": is_hit[token],
                    "first": is_hit[token] and token == first_hit,
                    "predicted": dotted[token],
                }
                low, high = max(start[token], place), min(max(end[token], place), limit)
                pieces += [(text[place:low], ()), (text[low:high], tuple(name for name in flags if flags[name]))]
                place = high
            rows.append([*pieces, (text[place:limit].rstrip(), ())])
        return rows

    written = side(document["text_original"], "original_", np.zeros_like(predicted))
    return document, list(zip(written, side(document["text"], "", predicted), strict=True))
