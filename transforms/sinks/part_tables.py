"""One part's rows of `documents` and `tokens`, from its cleaned text and its verdicts."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.tables import DOCUMENTS, TOKENS
from transforms import progress
from transforms.annotation import Columns, annotate, place_columns, word_columns
from transforms.arrays import offsets_of, ranges
from transforms.cleaning.cleaned_parts import TOKEN_FACTS
from transforms.dedup.verdicts import DUPLICATE, KEPT, STATUSES, Verdicts
from transforms.orthography.speller import CONVERTED, SPELLING_LABELS
from transforms.sinks.parquet import source_facts, table_of, write_table
from transforms.staging.catalogue import id_texts
from transforms.staging.job import Job, digest
from transforms.staging.parts import unpacked
from transforms.storage.tokens_file import TokensFile, footer_note
from transforms.text.characters import Characters
from transforms.text.columns import label_column
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens

_STAGED = [
    *("source_id", "title", "author", "date", "url", "text_original", "text", "lang", "metadata", "path", "locator"),
    *("layout", "convention", "words", "language_share", "ocr_quality"),
]


@dataclass(frozen=True)
class PartTables:
    number: int
    source: int
    files: dict[str, str]  # Staged, by table. A part with no kept document has no tokens.
    counts: dict[str, int]


def write_part(job: Job, verdicts: Verdicts) -> PartTables:
    """A file's name is a digest of all that is in it, so one that exists is not made again."""
    folder, rows = verdicts.part.folder, verdicts.rows
    kept = rows["status"] == KEPT
    settings = (source_facts(job.recipe.sources[verdicts.source]), job.recipe.output.spelling)
    files = {"documents": f"{folder}/documents-{digest(settings, rows.tobytes())}.parquet"} if len(rows) else {}
    if kept.any():
        content = digest(settings, kept.tobytes(), rows["repeat"].tobytes(), verdicts.boilerplate.tobytes())
        files["tokens"] = f"{folder}/tokens-{job.annotating}-{content}.parquet"
    for table, name in files.items():
        if not job.store.exists(name):
            (_write_documents if table == "documents" else _write_tokens)(job, verdicts, name)
    progress.report("Annotating", verdicts.part.characters)
    counts = dict(zip(STATUSES, np.bincount(rows["status"], minlength=len(STATUSES)).tolist(), strict=True))
    return PartTables(verdicts.number, verdicts.source, files, {**counts, "words": verdicts.words})


def _write_documents(job: Job, verdicts: Verdicts, name: str) -> None:
    rows, doubling = verdicts.rows, job.recipe.output.spelling == "double-vowel"
    cleaned = verdicts.part.read(job.store, ["id", "checksum", *_STAGED, *["token_lang"] * doubling])
    survives = rows["status"] != DUPLICATE
    columns = {column: cleaned[column] for column in _STAGED} | {
        "id": id_texts(cleaned["id"].to_numpy(), rows["repeat"]),
        "checksum": id_texts(cleaned["checksum"].to_numpy()),
        "status": label_column(rows["status"], STATUSES),
        "duplicate_of": pc.if_else(survives, None, id_texts(rows["survivor_id"], rows["survivor_repeat"])),
        "similarity": pa.array(np.ascontiguousarray(rows["similarity"]), mask=survives),
        "cluster_size": pa.array(np.ascontiguousarray(rows["cluster_size"])),
    }
    if doubling:
        text = Characters.of(cleaned["text"].to_pylist())
        columns["text"] = pa.array(_doubled(job, text, tokenise(text), cleaned)[0].strings(), pa.string())
    table = table_of(DOCUMENTS, columns, job.recipe.sources[verdicts.source])
    with job.store.create(name) as file:
        write_table(file, [table], table.schema)


def _write_tokens(job: Job, verdicts: Verdicts, name: str) -> None:
    kept = np.flatnonzero(verdicts.rows["status"] == KEPT)
    cleaned = verdicts.part.read(job.store, ["id", "text", *(f"token_{fact}" for fact in TOKEN_FACTS)]).take(kept)
    lang, spelling, shift, stretch = (
        unpacked(cleaned[f"token_{fact}"], dtype)[0] for fact, dtype in TOKEN_FACTS.items()
    )
    text = Characters.of(cleaned["text"].to_pylist())
    tokens = tokenise(text)
    known = word_columns(job.normaliser(), tokens, lang)
    annotations = _annotations(job, verdicts, kept, tokens, known)
    columns = (
        known
        | annotations
        | {"original_start": pa.array(tokens.start + shift), "original_end": pa.array(tokens.end + shift + stretch)}
    )
    if job.recipe.output.spelling == "double-vowel":
        standard, tokens = tokens, _doubled(job, text, tokens, cleaned)[1]
        columns["form"] = label_column(tokens.word, tokens.words)
        spelling = np.maximum(spelling, (tokens.word != standard.word) * CONVERTED)
    boilerplate = np.zeros(len(tokens), np.bool_)
    starts = tokens.documents[np.searchsorted(kept, verdicts.boilerplate[:, 0])]
    for first, last in (verdicts.boilerplate[:, 1:] + starts[:, None]).tolist():
        boilerplate[first:last] = True
    columns |= {
        "document_id": label_column(tokens.document, id_texts(cleaned["id"].to_numpy(), verdicts.rows["repeat"][kept])),
        **place_columns(tokens),
        "boilerplate": pa.array(boilerplate),
        "spelling": label_column(spelling.astype(np.int32), SPELLING_LABELS),
    }
    table = table_of(TOKENS, columns, job.recipe.sources[verdicts.source])
    with job.store.create(name) as file:
        write_table(file, [table], table.schema, footer_note(kept, tokens, list(annotations)))


def _doubled(job: Job, text: Characters, tokens: Tokens, cleaned: pa.Table) -> tuple[Characters, Tokens]:
    normaliser, lang = job.normaliser(), unpacked(cleaned["token_lang"], TOKEN_FACTS["lang"])[0]
    return normaliser.double_vowels(text, tokens, lang == normaliser.identifier.main)


def _annotations(job: Job, verdicts: Verdicts, kept: np.ndarray, tokens: Tokens, known: Columns) -> Columns:
    """An earlier tokens file from the same models is the staged annotation: only newly kept documents are tagged."""
    prefix = f"{verdicts.part.folder}/tokens-{job.annotating}-"
    earlier = [name for name in job.store.names(verdicts.part.folder) if name.startswith(prefix)]
    if not earlier:
        return annotate(job.annotators(), tokens, known)
    old = TokensFile(job.store, earlier[0])
    fresh, sizes = ~np.isin(kept, old.rows), np.diff(tokens.documents)
    starts = old.offsets[np.searchsorted(old.rows, kept)]
    new: Columns = {}
    if fresh.any():
        is_fresh = pa.array(np.repeat(fresh, sizes))
        own = {name: column.filter(is_fresh) for name, column in known.items()}
        new = annotate(job.annotators(), tokens.select(fresh), own)
        starts[fresh] = len(old) + offsets_of(sizes[fresh])[:-1]
    places = ranges(starts, sizes)
    return {
        name: (pa.concat_arrays([old.array(name), new[name]]) if new else old.array(name)).take(places)
        for name in old.annotations
    }
