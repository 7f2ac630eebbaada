"""What the corpus as a whole says of each part's documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from transforms.arrays import owners_of
from transforms.dedup.boilerplate import UNIT, is_boilerplate
from transforms.dedup.candidates import best_copies
from transforms.dedup.clusters import MATCH
from transforms.staging.catalogue import Catalogue
from transforms.staging.parts import Part, unpacked

STATUSES = ("kept", "duplicate", "other_language")
KEPT, DUPLICATE, OTHER_LANGUAGE = range(3)
VERDICT = np.dtype(
    [
        ("status", np.int8),
        ("repeat", np.int32),
        ("survivor_id", np.uint64),
        ("survivor_repeat", np.int32),
        ("similarity", np.float32),
        ("cluster_size", np.int32),
    ]
)


@dataclass(frozen=True)
class Verdicts:
    number: int  # The part's place in the corpus.
    part: Part
    source: int
    rows: np.ndarray  # A `VERDICT` for each document.
    boilerplate: np.ndarray  # Rows of: document, first token, last token.
    words: int  # In the kept documents.


def settle(catalogue: Catalogue, near_copies: Sequence[np.ndarray]) -> list[Verdicts]:
    if not len(catalogue):
        return []
    table, ranks = catalogue.read(["id", "fingerprint", "wanted", "words", "units"]), catalogue.ranks()
    ids, everyone = table["id"].to_numpy(), np.arange(len(table))
    best, text = best_copies(table["fingerprint"].to_numpy(), ranks)
    matches = np.concatenate([np.empty(0, MATCH), *near_copies])
    survivors, similarities = everyone.copy(), np.ones(len(table), np.float32)
    survivors[matches["document"]], similarities[matches["document"]] = matches["survivor"], matches["similarity"]
    survivor = survivors[best[text]]

    rows = np.empty(len(table), VERDICT)
    rows["status"] = np.select([survivor != everyone, table["wanted"].to_numpy()], [DUPLICATE, KEPT], OTHER_LANGUAGE)
    rows["repeat"] = catalogue.repeats(ids)
    rows["survivor_id"], rows["survivor_repeat"] = ids[survivor], rows["repeat"][survivor]
    rows["similarity"], rows["cluster_size"] = similarities[best[text]], np.bincount(survivor)[survivor]

    kept = rows["status"] == KEPT
    units, offsets = unpacked(table["units"].filter(kept), UNIT)
    owner = everyone[kept][owners_of(offsets)]
    marked = is_boilerplate(units, ranks[owner])
    spans = np.column_stack([owner[marked], units["first"][marked], units["last"][marked]])
    words = table["words"].to_numpy() * kept
    verdicts = []
    for number, (first, last) in enumerate(pairwise(catalogue.offsets.tolist())):
        own = spans[slice(*np.searchsorted(spans[:, 0], [first, last]))] - [first, 0, 0]
        part, source = catalogue.parts[number], catalogue.part_sources[number]
        verdicts.append(Verdicts(number, part, source, rows[first:last], own, int(words[first:last].sum())))
    return verdicts
