"""Reading and cleaning, as a PTransform."""

from collections.abc import Iterator
from dataclasses import dataclass

import apache_beam as beam

from transforms.beam_tools import Spread
from transforms.cleaning.cleaned_parts import clean_split
from transforms.staging.job import Job, Task, one_task_at_a_time
from transforms.staging.parts import StagedSplit


def _size(task: Task) -> int:
    return task[2].size


class _Clean(beam.DoFn):
    def __init__(self, job: Job) -> None:
        self._job = job

    def setup(self) -> None:
        with one_task_at_a_time:
            self._job.normaliser()

    def process(self, task: Task) -> Iterator[tuple[int, StagedSplit]]:
        number, source, split = task
        with one_task_at_a_time:
            staged = clean_split(self._job, source, split)
        yield number, staged


@dataclass
class CleanSplits(beam.PTransform):
    """From one list of tasks to their numbered, staged splits."""

    job: Job

    def expand(self, tasks: beam.PCollection) -> beam.PCollection:
        return tasks | "Spread" >> Spread(_size, self.job.lanes) | "Read and clean" >> beam.ParDo(_Clean(self.job))
