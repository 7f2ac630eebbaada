"""Making staged tables the current snapshot, in one step that readers never see half done."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from beam_jobs.changes import changes_between
from schemas.errors import KohingaError
from schemas.tables import TABLES
from transforms.sinks.parquet import rejects_rows, source_facts, write_table
from transforms.sinks.part_tables import PartTables
from transforms.staging.catalogue import Catalogue
from transforms.staging.job import Job, digest
from transforms.storage.mongo_address import is_mongo, without_secrets
from transforms.storage.parquet import read_parquet
from transforms.storage.snapshots import CORPUS_FORMAT, CURRENT, MANIFEST, SNAPSHOTS, Snapshot, current_snapshot
from transforms.storage.stores import write_json

COUNTS = ("read", "kept", "duplicate", "other_language", "rejected", "withdrawn", "words")


def stored_recipe(job: Job) -> dict[str, Any]:
    recipe = job.recipe.model_dump(mode="json")
    for source in recipe["sources"]:
        source["path"] = without_secrets(source["path"]) if is_mongo(source["path"]) else source["path"]
    return recipe


def settings_digest(job: Job) -> str:
    return digest(job.cleaning, job.annotating, stored_recipe(job))


def publish(catalogue: Catalogue, parts: Sequence[PartTables], folder: str, is_current: bool) -> Snapshot:
    """`folder` is chosen before the run, so a runner that tries this step twice writes one snapshot."""
    job, store = catalogue.job, catalogue.job.store
    previous = current_snapshot(store) if is_current else None
    parts = sorted(parts, key=lambda part: part.number)
    if is_current and not parts:
        raise KohingaError(f"nothing could be read{_first_reject(catalogue)}")
    files = {f"{table}/part-{part.number:05}.parquet": name for part in parts for table, name in part.files.items()}
    inputs = [{"source": job.recipe.sources[split.source].name, "digest": split.key} for split in catalogue.splits]
    content = digest(settings_digest(job), inputs, files)
    if previous and previous.manifest["content"] == content:
        return previous

    by_source = _counts(catalogue, parts)
    if previous:
        _refuse_emptied_sources(previous, job, by_source)
    store.copy([(staged, f"{folder}/{name}") for name, staged in files.items()])
    rejects = (
        rejects_rows(read_parquet(store, split.rejects_file), job.recipe.sources[split.source])
        for split in catalogue.splits
        if split.rejects
    )
    for table, schema in TABLES.items():
        if not any(name.startswith(f"{table}/") for name in files):  # Readers need a file, even of no rows.
            files[name := f"{table}/part-all.parquet"] = ""
            with store.create(f"{folder}/{name}") as file:
                write_table(file, rejects if table == "rejects" else [], schema)
    manifest = {
        "format": CORPUS_FORMAT,
        "kohinga": version("kohinga"),
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "recipe": stored_recipe(job),
        "models": job.model_digests,
        "counts": {name: sum(counts[name] for counts in by_source) for name in COUNTS},
        "sources": [
            {**source_facts(source), **{name: counts[name] for name in COUNTS}}
            for source, counts in zip(job.recipe.sources, by_source, strict=True)
        ],
        "settings": settings_digest(job),
        "cleaning": job.cleaning,
        "content": content,
        "inputs": [entry | {"place": split.source} for entry, split in zip(inputs, catalogue.splits, strict=True)],
        "files": dict(sorted(files.items())),
    }
    snapshot = Snapshot(store, folder, manifest)
    manifest["changes"] = previous and changes_between(previous, snapshot)
    write_json(store, f"{folder}/{MANIFEST}", manifest)
    if is_current:
        store.point(CURRENT, folder)
    return snapshot


def next_folder(job: Job) -> str:
    taken = (name.split("/")[1].partition("-")[0] for name in job.store.names(SNAPSHOTS))
    return f"{SNAPSHOTS}/{max((int(name) for name in taken if name.isdecimal()), default=0) + 1:06}"


def _counts(catalogue: Catalogue, parts: Sequence[PartTables]) -> list[Counter[str]]:
    by_source: list[Counter[str]] = [Counter() for _ in catalogue.job.recipe.sources]
    for split in catalogue.splits:
        read, withdrawn = sum(part.rows for part in split.parts), sum(len(part.gone) for part in split.parts)
        by_source[split.source].update(read=read + split.rejects, rejected=split.rejects, withdrawn=withdrawn)
    for part in parts:
        by_source[part.source].update(part.counts)
    return by_source


def _refuse_emptied_sources(previous: Snapshot, job: Job, by_source: list[Counter[str]]) -> None:
    """The mount point of a missing disk may still hold a stray file."""
    had = {source["source"] for source in previous.manifest["sources"] if source["read"] > source["rejected"]}
    sources = zip(job.recipe.sources, by_source, strict=True)
    has = {source.name for source, counts in sources if counts["read"] + counts["withdrawn"] > counts["rejected"]}
    if emptied := (had & {source.name for source in job.recipe.sources}) - has - set(job.recipe.withdrawn.sources):
        raise KohingaError(
            f'source "{min(emptied)}" no longer has a readable record; to drop it, leave it out of the build'
        )


def _first_reject(catalogue: Catalogue) -> str:
    for split in catalogue.splits:
        if split.rejects:
            reject = read_parquet(catalogue.job.store, split.rejects_file)[:1].to_pylist()[0]
            return f": {' '.join(filter(None, (reject['path'], reject['locator'])))}: {reject['reason']}"
    return ""
