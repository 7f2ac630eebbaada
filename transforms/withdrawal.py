"""Taking withdrawn records out of the staged parts, before any table is made from them."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from schemas.recipe import Withdrawn
from transforms.catalogue import Catalogue, id_texts
from transforms.job import digest
from transforms.staging import Part, read_table, write_staged
from transforms.text.folding import fold


def author_key(author: str) -> str:
    return " ".join(fold(author).split())


def digests_of(withdrawn: Withdrawn) -> set[str]:
    return {digest(value) for value in (*withdrawn.ids, *withdrawn.fingerprints, *map(author_key, withdrawn.authors))}


def causes_of(catalogue: Catalogue, withdrawn: Withdrawn) -> dict[int, str]:
    """The documents to withdraw, each with the entry that asks for it. An id takes exact copies of its text too."""
    causes: dict[int, str] = {}
    if not len(catalogue) or not digests_of(withdrawn):
        return causes
    table = catalogue.read(["id", "fingerprint", "author"])
    ids, fingerprints = table["id"].to_numpy(), table["fingerprint"].to_numpy()
    cause_of_text = dict.fromkeys(_numbers(withdrawn.fingerprints), "")
    suspects = np.flatnonzero(np.isin(ids, np.array(_numbers(withdrawn.ids), np.uint64)))
    for document, text in zip(
        suspects.tolist(), id_texts(ids[suspects], catalogue.repeats(ids)[suspects]), strict=True
    ):
        if text in withdrawn.ids:
            cause_of_text[int(fingerprints[document])] = text
    for document in np.flatnonzero(np.isin(fingerprints, np.array(list(cause_of_text), np.uint64))).tolist():
        causes[document] = cause_of_text[int(fingerprints[document])] or f"{fingerprints[document]:016x}"
    authors = table["author"].combine_chunks().dictionary_encode()
    keys, wanted = (
        [author_key(author) for author in authors.dictionary.to_pylist()],
        set(map(author_key, withdrawn.authors)),
    )
    codes = authors.indices.fill_null(-1).to_numpy()
    for document in np.flatnonzero(np.array([*(key in wanted for key in keys), False])[codes]).tolist():
        causes[document] = keys[codes[document]]
    return causes


def _numbers(texts: tuple[str, ...]) -> list[int]:
    numbers = []
    for text in texts:
        with suppress(ValueError):  # What is not an id matches no document.
            numbers.append(abs(int(text[:16], 16)))
    return numbers


def apply_withdrawals(catalogue: Catalogue) -> Catalogue:
    causes = causes_of(catalogue, catalogue.job.recipe.withdrawn)
    if not causes:
        return catalogue
    documents, first, splits = np.array(sorted(causes)), 0, []
    for split in catalogue.splits:
        parts, applied = [], set(split.withdrawals)
        for part in split.parts:
            own = documents[slice(*np.searchsorted(documents, [first, first + part.rows]))]
            parts.append(_without(catalogue, part, own - first) if len(own) else part)
            applied.update(digest(causes[document]) for document in own.tolist())
            first += part.rows
        splits.append(replace(split, parts=tuple(parts), withdrawals=tuple(sorted(applied))))
        if splits[-1] != split:
            splits[-1].save(catalogue.job.store)
    return Catalogue(catalogue.job, tuple(splits))


def _without(catalogue: Catalogue, part: Part, rows: np.ndarray) -> Part:
    """A new part in a new folder. The old folder, with every table made from it, is collected after the run."""
    table = read_table(catalogue.job.store, part.file)
    first_rows = np.setdiff1d(np.arange(part.rows + len(part.gone)), [row for row, _ in part.gone])
    gone = tuple(sorted([*part.gone, *zip(first_rows[rows].tolist(), table["id"].take(rows).to_pylist(), strict=True)]))
    smaller = replace(
        part, folder=f"{part.folder.partition('~')[0]}~{digest(gone)}", rows=part.rows - len(rows), gone=gone
    )
    write_staged(catalogue.job.store, smaller.file, table.filter(~np.isin(np.arange(part.rows), rows)))
    return smaller
