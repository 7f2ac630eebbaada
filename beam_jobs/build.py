"""A build or refresh: check all that can be checked, then run the pipeline unless nothing has changed."""

from collections.abc import Sequence
from typing import Any

from beam_jobs.collecting import collect_garbage
from beam_jobs.publishing import next_folder, settings_digest
from beam_jobs.runner import check_runner, is_dry_run, runner_name, running, use_file_systems
from beam_jobs.workers import default_workers
from schemas.errors import Deferred, KohingaError
from schemas.recipe import Recipe, Withdrawn
from transforms import progress
from transforms.ingest.splits import plan_splits
from transforms.staging.job import Job, Task, digest, split_key
from transforms.storage.mongo_address import is_mongo, remember
from transforms.storage.snapshots import (
    CORPUS_FORMAT,
    IDENTITY,
    Snapshot,
    check_destination,
    current_snapshot,
    read_identity,
    update_identity,
)
from transforms.storage.stores import Store, write_json

# Below this much input, starting workers takes longer than they save. A PDF or a scan is slow for its size.
_WORTH_WORKERS_BYTES = 6_000_000


def build(
    store: Store, recipe: Recipe, request: dict[str, Any], workers: int | None, beam_options: Sequence[str]
) -> tuple[Snapshot, bool]:
    """The current snapshot afterwards, and whether it is new. `request` is kept for `refresh` to repeat.

    A dry run or a template launch raises `Deferred`.
    """
    use_file_systems(beam_options)
    remote, server = runner_name(beam_options), recipe.output.mongo
    check_runner(beam_options, [store.root, *(source.path for source in recipe.sources)])
    check_destination(store)
    identity = _identity(store)
    recipe = recipe.model_copy(update={"withdrawn": recipe.withdrawn | Withdrawn(**identity["withdrawn"])})
    recipe = _without_passwords(recipe)
    tasks = _plan(store, recipe)
    lanes = None if remote else workers or _default_workers(tasks)
    job = Job.plan(store, recipe, lanes)
    if is_dry_run(beam_options):
        _run(job, tasks, beam_options)
    if server:
        from transforms.sinks import mongo

        mongo.check_server(server)
    with store.locked():
        if _identity(store)["withdrawn"] != identity["withdrawn"]:
            raise KohingaError(f"another run has just changed {store.root}; try again")
        identity = _identity(store)
        # A server is noted before it is written to, so that a withdrawal cannot miss it.
        identity["servers"] = sorted({*identity["servers"], *filter(None, [server])})
        write_json(store, IDENTITY, {"request": request} | identity)
        previous = current_snapshot(store)
        if previous and _is_unchanged(previous, job, tasks) and (not server or mongo.is_up_to_date(previous, server)):
            collect_garbage(store, recipe.output.keep_snapshots)
        else:
            progress.report("Reading", to_do=sum(split.size for _, _, split in tasks))
            job.send_models()
            try:
                _run(job, tasks, beam_options)
            except Deferred:
                update_identity(store, request=request)
                raise
        update_identity(store, request=request)
        if (snapshot := current_snapshot(store)) is None:
            raise KohingaError("the runner ended without publishing a snapshot")
        return snapshot, previous is None or snapshot.folder != previous.folder


def _run(job: Job, tasks: list[Task], beam_options: Sequence[str]) -> None:
    with running(job.lanes, beam_options) as pipeline:
        from beam_jobs.pipeline import add_build

        add_build(pipeline, job, tasks, next_folder(job))


def _without_passwords(recipe: Recipe) -> Recipe:
    """A cluster stores and shows the job's graph. Workers take passwords from their environment."""
    sources = tuple(
        source.model_copy(update={"path": remember(source.path)}) if is_mongo(source.path) else source
        for source in recipe.sources
    )
    return recipe.model_copy(update={"sources": sources})


def _identity(store: Store) -> dict[str, Any]:
    if store.exists(IDENTITY):
        return read_identity(store)
    # From its first place, so a corpus deleted and built again there owns its old MongoDB documents.
    return {"format": CORPUS_FORMAT, "id": digest(store.root), "withdrawn": {}, "servers": []}


def _plan(store: Store, recipe: Recipe) -> list[Task]:
    wanted = [
        (place, source) for place, source in enumerate(recipe.sources) if source.name not in recipe.withdrawn.sources
    ]
    splits = [(place, split) for place, source in wanted for split in plan_splits(source, exclude=store.root)]
    return [(number, place, split) for number, (place, split) in enumerate(splits)]


def _default_workers(tasks: list[Task]) -> int:
    slow = any(
        file.path.lower().endswith(".pdf") and file.size > 100_000 for _, _, split in tasks for file in split.files
    )
    large = slow or sum(split.size for _, _, split in tasks) >= _WORTH_WORKERS_BYTES
    return min(default_workers(), 4 * len(tasks)) if large else 1


def _is_unchanged(previous: Snapshot, job: Job, tasks: list[Task]) -> bool:
    """Found here without starting Beam. A cluster's input is too large for one machine to read, so there it is not."""
    inputs = previous.manifest["inputs"]
    if job.lanes is None or previous.manifest["settings"] != settings_digest(job) or len(inputs) != len(tasks):
        return False
    return all(entry["digest"] == split_key(job, split) for entry, (_, _, split) in zip(inputs, tasks, strict=True))
