"""Taking withdrawn records out of the staged parts, before any table is made from them."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from schemas.recipe import Withdrawn
from transforms.dedup.comparison import similarity, texts_of
from transforms.dedup.fingerprints import BAND_COLUMNS
from transforms.staging.catalogue import Catalogue, id_texts
from transforms.staging.job import digest
from transforms.staging.parts import Part, write_staged
from transforms.storage.parquet import read_parquet
from transforms.text.folding import fold


class Cause(NamedTuple):
    entry: str  # The id, fingerprint or author that asks for it.
    fingerprint: int  # 0 for an author, whose words may stay where others have them.


def author_key(author: str) -> str:
    return " ".join(fold(author).split())


def by_authors(column: pa.ChunkedArray, authors: tuple[str, ...]) -> np.ndarray:
    """Which rows are these authors', whatever the case, macrons and spacing."""
    names, wanted = column.combine_chunks().dictionary_encode(), set(map(author_key, authors))
    chosen = [author_key(name) in wanted for name in names.dictionary.to_pylist()]
    return np.array([*chosen, False])[names.indices.fill_null(-1).to_numpy()]


def digests_of(withdrawn: Withdrawn) -> set[str]:
    return {digest(entry) for entry in (*withdrawn.ids, *withdrawn.fingerprints, *map(author_key, withdrawn.authors))}


def causes_of(catalogue: Catalogue, withdrawn: Withdrawn) -> dict[int, Cause]:
    """The documents to withdraw. An id takes the copies of its text too."""
    if not len(catalogue) or not digests_of(withdrawn):
        return {}
    table = catalogue.read(["id", "fingerprint", "author"])
    ids, fingerprints = table["id"].to_numpy(), table["fingerprint"].to_numpy()
    entries = {number: entry for entry in withdrawn.fingerprints if (number := _number(entry))}
    listed = set(entries)
    named = {_number(entry): entry for entry in withdrawn.ids}
    for part in catalogue.parts:
        entries.update({fingerprint: named[id_] for _, id_, fingerprint in part.gone if fingerprint and id_ in named})
    suspects = np.flatnonzero(np.isin(ids, np.array(list(named), np.uint64)))
    suspect_ids = id_texts(ids[suspects], catalogue.repeats(ids)[suspects]).to_pylist()
    for document, id_ in zip(suspects.tolist(), suspect_ids, strict=True):
        if id_ in withdrawn.ids and int(fingerprints[document]) not in listed:
            entries.update(dict.fromkeys(fingerprints[_near_copies(catalogue, document)].tolist(), id_))
    causes = {
        document: Cause(author_key(table["author"][document].as_py()), 0)
        for document in np.flatnonzero(by_authors(table["author"], withdrawn.authors)).tolist()
    }
    copies = np.flatnonzero(np.isin(fingerprints, np.array(list(entries), np.uint64)))
    for document, fingerprint in zip(copies.tolist(), fingerprints[copies].tolist(), strict=True):
        causes[document] = Cause(entries[fingerprint], fingerprint)
    return causes


def _number(entry: str) -> int:
    with suppress(ValueError):
        return abs(int(entry[:16], 16))
    return 0


def _near_copies(catalogue: Catalogue, document: int) -> list[int]:
    """Including itself."""
    bands = (column.to_numpy() for column in catalogue.read(BAND_COLUMNS).columns)
    others = np.flatnonzero(np.any([band == band[document] for band in bands], axis=0))
    texts = dict(zip(others.tolist(), texts_of(catalogue.read(["text"], others)["text"].to_pylist()), strict=True))
    own = texts[int(document)]
    return [other for other, text in texts.items() if other == document or (own.letters and similarity(own, text))]


def apply_withdrawals(catalogue: Catalogue) -> Catalogue:
    causes = causes_of(catalogue, catalogue.job.recipe.withdrawn)
    if not causes:
        return catalogue
    documents, first, splits = np.array(sorted(causes)), 0, []
    for split in catalogue.splits:
        parts, applied = [], set(split.withdrawals)
        for part in split.parts:
            own = documents[slice(*np.searchsorted(documents, [first, first + part.rows]))].tolist()
            parts.append(
                _without(catalogue, part, {document - first: causes[document] for document in own}) if own else part
            )
            applied.update(digest(causes[document].entry) for document in own)
            first += part.rows
        splits.append(replace(split, parts=tuple(parts), withdrawals=tuple(sorted(applied))))
        if splits[-1] != split:
            splits[-1].save(catalogue.job.store)
    return Catalogue(catalogue.job, tuple(splits))


def _without(catalogue: Catalogue, part: Part, rows: dict[int, Cause]) -> Part:
    """A new part in a new folder. The old folder, with every table made from it, is collected after the run."""
    store = catalogue.job.store
    ids = part.read(store, ["id"])["id"]
    first_rows = np.setdiff1d(np.arange(part.rows + len(part.gone)), [row for row, _, _ in part.gone])
    newly_gone = [(int(first_rows[row]), ids[row].as_py(), cause.fingerprint) for row, cause in rows.items()]
    gone = tuple(sorted([*part.gone, *newly_gone]))
    folder = f"{part.folder.partition('~')[0]}~{digest(gone)}"
    smaller = replace(part, folder=folder, rows=part.rows - len(rows), gone=gone)
    for old, new in ((part.records_file, smaller.records_file), (part.cleaned_file, smaller.cleaned_file)):
        write_staged(store, new, read_parquet(store, old).filter(~np.isin(np.arange(part.rows), list(rows))))
    return smaller
