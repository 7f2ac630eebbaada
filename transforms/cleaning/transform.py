"""Reading and cleaning, as a PTransform. They are two steps, so that workers share the cleaning of any one file."""

from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import apache_beam as beam

from transforms import progress
from transforms.beam_tools import Spread, whole
from transforms.cleaning.cleaned_parts import clean_part
from transforms.staging.catalogue import Catalogue
from transforms.staging.job import Job, Task, one_task_at_a_time
from transforms.staging.parts import Part, StagedSplit
from transforms.staging.read_parts import stage_split


class _Read(NamedTuple):
    number: int
    split: StagedSplit
    uncleaned: list[Part]


def _size(task: Task) -> int:
    return task[2].size


def _read(task: Task, job: Job) -> _Read:
    number, source, split = task
    with one_task_at_a_time:
        staged = stage_split(job, source, split)
    return _Read(number, staged, [part for part in staged.parts if not job.store.exists(part.cleaned_file)])


def _uncleaned(_: Job, read: list[_Read]) -> list[Part]:
    parts = list({part.folder: part for own in read for part in own.uncleaned}.values())
    progress.report("Cleaning", to_do=sum(part.work for part in parts))
    return parts


class _Clean(beam.DoFn):
    def __init__(self, job: Job) -> None:
        self._job = job

    def setup(self) -> None:
        with one_task_at_a_time:
            self._job.normaliser()

    def process(self, part: Part) -> list[str]:
        with one_task_at_a_time:
            clean_part(self._job, part)
        return [part.folder]


def _catalogue(job: Job, read: list[_Read], _: list[str]) -> Catalogue:
    return Catalogue(job, tuple(own.split for own in sorted(read, key=attrgetter("number"))))


@dataclass
class ReadAndClean(beam.PTransform):
    """From one list of tasks to one catalogue of their cleaned parts."""

    job: Job

    def expand(self, tasks: beam.PCollection) -> beam.PCollection:
        job, lanes = tasks.pipeline | "Start" >> beam.Create([self.job]), self.job.lanes
        read = tasks | "Spread splits" >> Spread(_size, lanes) | "Read" >> beam.Map(_read, self.job)
        cleaned = (
            job
            | "List parts" >> beam.Map(_uncleaned, whole(read))
            | "Spread parts" >> Spread(attrgetter("work"), lanes)
            | "Clean" >> beam.ParDo(_Clean(self.job))
        )
        return job | "Catalogue" >> beam.Map(_catalogue, whole(read), whole(cleaned))
