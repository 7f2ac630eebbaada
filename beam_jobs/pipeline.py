"""The graph of a build. Every runner gets this one."""

import apache_beam as beam

from beam_jobs.collecting import collect_garbage
from beam_jobs.publishing import publish
from transforms.beam_tools import whole
from transforms.cleaning.transform import ReadAndClean
from transforms.dedup.transform import MarkDuplicates
from transforms.sinks.transform import CopyToMongo, WriteParts
from transforms.staging.catalogue import Catalogue
from transforms.staging.job import Job, Task
from transforms.staging.withdrawal import apply_withdrawals
from transforms.storage.snapshots import Snapshot


def _collect(snapshot: Snapshot, keep: int) -> Snapshot:
    collect_garbage(snapshot.store, keep)
    return snapshot


def add_build(pipeline: beam.Pipeline, job: Job, tasks: list[Task], folder: str) -> None:
    catalogue = pipeline | "Plan" >> beam.Create([tasks]) | "Prepare" >> ReadAndClean(job)
    snapshot = _add_snapshot(catalogue, job, folder, is_current=True)
    snapshot |= "Collect garbage" >> beam.Map(_collect, job.recipe.output.keep_snapshots)
    if job.recipe.output.mongo:
        _ = snapshot | "MongoDB" >> CopyToMongo(job.recipe.output.mongo, job.lanes)


def add_rewrite(pipeline: beam.Pipeline, catalogue: Catalogue, folder: str, server: str | None) -> None:
    """A snapshot made again from its staged parts, with no need of the input."""
    job = catalogue.job
    snapshot = _add_snapshot(pipeline | "Start" >> beam.Create([catalogue]), job, folder, is_current=False)
    if server:
        _ = snapshot | "MongoDB" >> CopyToMongo(server, job.lanes)


def _add_snapshot(staged: beam.PCollection, job: Job, folder: str, is_current: bool) -> beam.PCollection:
    catalogue = staged | "Withdraw" >> beam.Map(apply_withdrawals)
    parts = catalogue | "Dedup" >> MarkDuplicates(job.lanes) | "Annotate" >> WriteParts(job)
    return catalogue | "Publish" >> beam.Map(publish, whole(parts), folder, is_current)
