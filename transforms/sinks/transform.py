"""Annotating parts, writing their tables, and copying a snapshot to MongoDB, as PTransforms."""

from collections.abc import Iterator
from dataclasses import dataclass

import apache_beam as beam

from transforms import progress
from transforms.beam_tools import Spread, whole
from transforms.dedup.verdicts import Verdicts
from transforms.sinks import mongo
from transforms.sinks.part_tables import PartTables, write_part
from transforms.staging.job import Job, one_task_at_a_time
from transforms.storage.snapshots import Snapshot


def _announce_parts(parts: list[Verdicts]) -> list[Verdicts]:
    progress.report("Annotating", to_do=sum(verdicts.part.characters for verdicts in parts))
    return parts


def _words(verdicts: Verdicts) -> int:
    return verdicts.words


class _AnnotateAndWrite(beam.DoFn):
    def __init__(self, job: Job) -> None:
        self._job = job

    def setup(self) -> None:
        with one_task_at_a_time:
            self._job.annotators()

    def process(self, verdicts: Verdicts) -> Iterator[PartTables]:
        with one_task_at_a_time:
            tables = write_part(self._job, verdicts)
        yield tables


@dataclass
class WriteParts(beam.PTransform):
    """From one list of verdicts to each part's staged tables. The taggers and sense classifiers run here."""

    job: Job

    def expand(self, verdicts: beam.PCollection) -> beam.PCollection:
        return (
            verdicts
            | "Announce" >> beam.Map(_announce_parts)
            | "Spread" >> Spread(_words, self.job.lanes)
            | "Tag, find senses and write" >> beam.ParDo(_AnnotateAndWrite(self.job))
        )


def _plan_copies(snapshot: Snapshot) -> list[mongo.PartCopy]:
    copies = mongo.plan_copies(snapshot)
    progress.report("Writing to MongoDB", to_do=len(copies))
    return copies


def _even(_: object) -> int:
    return 1


def _copy_part(copy: mongo.PartCopy, address: str) -> int:
    written = mongo.copy_part(copy, address)
    progress.report("Writing to MongoDB", 1)
    return written


def _finish(snapshot: Snapshot, address: str, _: list[int]) -> None:
    mongo.finish(snapshot, address)


@dataclass
class CopyToMongo(beam.PTransform):
    """Make a server follow one snapshot. `address` has no password: each worker takes that from its environment."""

    address: str
    lanes: int | None

    def expand(self, snapshot: beam.PCollection) -> beam.PCollection:
        written = (
            snapshot
            | "Plan" >> beam.Map(_plan_copies)
            | "Spread" >> Spread(_even, self.lanes)
            | "Upsert" >> beam.Map(_copy_part, self.address)
        )
        return snapshot | "Delete and index" >> beam.Map(_finish, self.address, whole(written))
