"""Removing records from every snapshot, staged part and server of a corpus."""

from collections.abc import Sequence

from beam_jobs.collecting import collect_garbage
from beam_jobs.runner import runner_name, running
from beam_jobs.workers import default_workers
from schemas.errors import KohingaError, UsageError
from schemas.recipe import Recipe, Withdrawn
from transforms.sinks import mongo
from transforms.staging.catalogue import Catalogue
from transforms.staging.job import Job, digest
from transforms.staging.parts import StagedSplit
from transforms.storage.snapshots import (
    CURRENT,
    IDENTITY,
    MANIFEST,
    Snapshot,
    all_snapshots,
    read_identity,
    update_identity,
)
from transforms.storage.stores import Store, write_json

_WORTH_WORKERS_WORDS = 1_000_000


def catalogue_of(snapshot: Snapshot, withdrawn: Withdrawn, lanes: int | None = 1) -> Catalogue | None:
    """The parts behind a snapshot, less withdrawn sources; None if this release and these models cannot use them."""
    recipe = Recipe.model_validate(snapshot.manifest["recipe"])
    recipe = recipe.model_copy(update={"withdrawn": recipe.withdrawn | withdrawn})
    try:
        job = Job.plan(snapshot.store, recipe, lanes)
    except UsageError:
        return None
    inputs = [entry for entry in snapshot.manifest["inputs"] if entry["source"] not in withdrawn.sources]
    splits = [split for entry in inputs if (split := StagedSplit.find(job.store, entry["digest"], entry["place"]))]
    usable = job.cleaning == snapshot.manifest["cleaning"] and len(splits) == len(inputs)
    usable = usable and all(job.store.exists(part.cleaned_file) for split in splits for part in split.parts)
    return Catalogue(job, tuple(splits)) if usable else None


def current_first(current: Snapshot) -> list[Snapshot]:
    return [current, *(other for other in all_snapshots(current.store) if other.folder != current.folder)]


def check_servers(store: Store) -> None:
    for server in read_identity(store)["servers"]:
        try:
            mongo.check_server(server)
        except KohingaError as error:
            advice = f"Nothing was withdrawn. If that server is gone for good, take it out of {IDENTITY}"
            raise KohingaError(f"{error}. {advice}") from None


def withdraw(current: Snapshot, more: Withdrawn, workers: int | None, beam_options: Sequence[str]) -> Snapshot:
    """The caller holds the lock, and knows that `current` has a catalogue. After a crash, call it again."""
    store = current.store
    identity = read_identity(store)
    withdrawn = Withdrawn(**identity["withdrawn"]) | more
    update_identity(store, withdrawn=withdrawn.model_dump(mode="json"))
    large = current.manifest["counts"]["words"] >= _WORTH_WORKERS_WORDS
    lanes = None if runner_name(beam_options) else workers or (default_workers() if large else 1)
    server = current.manifest["recipe"]["output"]["mongo"]
    folders: list[str] = []
    for snapshot in current_first(current):
        folder = f"{snapshot.folder.partition('-')[0]}-{digest(withdrawn)[:8]}"
        if folder not in folders and (catalogue := catalogue_of(snapshot, withdrawn, lanes)) is not None:
            catalogue.job.send_models()
            with running(lanes, beam_options) as pipeline:
                from beam_jobs.pipeline import add_rewrite

                add_rewrite(pipeline, catalogue, folder, None if folders else server)
            history = {name: snapshot.manifest[name] for name in ("created", "changes")}
            write_json(store, f"{folder}/{MANIFEST}", Snapshot.read(store, folder).manifest | history)
            folders.append(folder)
        store.point(CURRENT, folders[0])
        if snapshot.folder not in folders:
            store.delete([f"{snapshot.folder}/{MANIFEST}"])
    collect_garbage(store, keep=len(folders))
    result = Snapshot.read(store, folders[0])
    for other in set(identity["servers"]) - {server}:
        mongo.delete_missing(result, other)
    return result
