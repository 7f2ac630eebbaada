"""From a split's records to staged parts: repaired, labelled, respelt and fingerprinted."""

from collections.abc import Iterable, Iterator

import numpy as np
import orjson
import pyarrow as pa
import xxhash

from schemas.records import Record, Reject
from schemas.tables import DOCUMENTS
from transforms import progress
from transforms.cleaning.normaliser import Normaliser
from transforms.dedup.boilerplate import find_units
from transforms.dedup.fingerprints import fingerprint_columns
from transforms.ingest.reading import read_split
from transforms.ingest.splits import Split
from transforms.orthography.speller import CONVENTIONS
from transforms.staging.job import Job, split_key
from transforms.staging.parts import Part, StagedSplit, packed, write_staged
from transforms.staging.withdrawal import digests_of

PART_CHARACTERS = 3_000_000
_ROW_COST = 40  # In characters, so that a part of very short records is no larger in memory.
_COPIED = ("path", "locator", "source_id", "title", "author", "date", "url", "metadata", "layout")
# What tokenising `text` again does not give back. Both offsets are stored less the token's own, so are mostly zero.
TOKEN_FACTS: dict[str, np.dtype] = {
    "lang": np.dtype(np.int8),
    "spelling": np.dtype(np.uint8),
    "shift": np.dtype(np.int32),
    "stretch": np.dtype(np.int32),
}


def clean_split(job: Job, source: int, split: Split) -> StagedSplit:
    staged = StagedSplit.find(job.store, key := split_key(job, split), source)
    unreported = split.size
    if staged is None or not set(staged.withdrawals) <= digests_of(job.recipe.withdrawn):
        folder = StagedSplit(key, source, (), 0).folder
        parts: list[Part] = []
        rejects: list[Reject] = []
        for records in record_batches(read_split(split), rejects):
            parts.append(Part(f"{folder}/{len(parts)}", len(records), sum(len(record.text) for record in records)))
            write_staged(job.store, parts[-1].file, clean(records, split.source.name, job.normaliser()))
            progress.report("Reading", step := min(parts[-1].characters, unreported))
            unreported -= step
        staged = StagedSplit(key, source, tuple(parts), len(rejects))
        if rejects:
            columns = {name: [getattr(reject, name) for reject in rejects] for name in ("path", "locator", "reason")}
            write_staged(job.store, staged.rejects_file, pa.table(columns))
        staged.save(job.store)
    progress.report("Reading", unreported)
    return staged


def record_batches(results: Iterable[Record | Reject], rejects: list[Reject]) -> Iterator[list[Record]]:
    """A last batch that would be small joins the one before, since every part has a fixed cost."""
    full: list[Record] = []
    batch: list[Record] = []
    size = 0
    for result in results:
        if isinstance(result, Reject):
            rejects.append(result)
            continue
        batch.append(result)
        size += len(result.text) + _ROW_COST + sum(map(len, result.metadata.values()))
        if full and size >= PART_CHARACTERS // 2:
            yield full
            full = []
        if size >= PART_CHARACTERS:
            full, batch, size = batch, [], 0
    if full or batch:
        yield full + batch


def clean(records: list[Record], source_name: str, normaliser: Normaliser) -> pa.Table:
    written = [record.text for record in records]
    result = normaliser.normalise(written, [record.layout for record in records])
    tokens, languages = result.tokens, result.languages
    copied = {name: [getattr(record, name) for record in records] for name in _COPIED}
    copied["metadata"] = [list(fields.items()) for fields in copied["metadata"]]
    shift = result.original_start - tokens.start
    facts = (languages.token, result.spelling, shift, result.original_end - tokens.end - shift)
    hashes = np.array([_hashes(source_name, record) for record in records], np.uint64)
    return pa.table(
        {
            "id": hashes[:, 0],
            "checksum": hashes[:, 1],
            **{name: pa.array(values, DOCUMENTS.field(name).type) for name, values in copied.items()},
            "text_original": pa.array(written, pa.string()),
            "text": pa.array(result.text.strings(), pa.string()),
            "lang": pa.array(languages.document, pa.string()),
            "wanted": languages.wanted,
            "words": languages.words,
            "language_share": languages.main_share.astype(np.float32),
            "ocr_quality": pa.array(languages.quality.astype(np.float32), from_pandas=True),
            "convention": pa.array(CONVENTIONS).take(pa.array(result.convention, mask=languages.main_share == 0)),
            "marked_words": result.marked_words.astype(np.int32),
            **{
                f"token_{name}": packed(values, tokens.documents)
                for name, values in zip(TOKEN_FACTS, facts, strict=True)
            },
            "units": packed(*find_units(result.text, tokens)),
            **fingerprint_columns(result.text),
        }
    )


def _hashes(source_name: str, record: Record) -> tuple[int, int]:
    """The record's id, before repeats are told apart, and a checksum of all that it holds."""
    content = (record.text, record.title, record.author, record.date, record.url, record.metadata)
    checksum = xxhash.xxh3_64_intdigest(orjson.dumps(content))
    own = record.source_id or xxhash.xxh3_64_intdigest(record.text.encode())
    return xxhash.xxh3_64_intdigest(orjson.dumps((source_name, record.path, own))), checksum
