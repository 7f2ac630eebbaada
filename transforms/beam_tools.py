"""What the stages' PTransforms share."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import apache_beam as beam


def _numbered(tasks: list[Any], weight: Callable[[Any], int]) -> Iterable[tuple[int, Any]]:
    return enumerate(sorted(tasks, key=weight, reverse=True))


def _tasks_of(group: tuple[int, Iterable[Any]]) -> Iterable[Any]:
    return group[1]


def _queues(tasks: list[Any], weight: Callable[[Any], int], lanes: int) -> Iterable[tuple[int, Any]]:
    queue = tempfile.mkdtemp(), sorted(tasks, key=weight, reverse=True)  # In a folder that goes when the workers do.
    return enumerate([queue] * lanes)


def _claimed(group: tuple[int, Iterable[Any]]) -> Iterator[Any]:
    """The next step has done each task before another is claimed. A lane that is run twice gets its own again."""
    lane, [(claims, tasks)] = group
    for number, task in enumerate(tasks):
        with suppress(FileExistsError):
            os.symlink(str(lane), f"{claims}/{number}")
        if os.readlink(f"{claims}/{number}") == str(lane):
            yield task


@dataclass
class Spread(beam.PTransform):
    """From one list of tasks to the tasks, shared between workers, the heaviest first.

    The local runner deals keys out in turn and never rebalances. So there each worker's lane gets the whole list, and
    takes the tasks that no other has yet.
    """

    weight: Callable[[Any], int]
    lanes: int | None

    def expand(self, lists: beam.PCollection) -> beam.PCollection:
        if self.lanes in (None, 1):
            deal, take = beam.FlatMap(_numbered, self.weight), beam.FlatMap(_tasks_of)
        else:
            deal, take = beam.FlatMap(_queues, self.weight, self.lanes), beam.FlatMap(_claimed)
        return (
            lists | "Deal" >> deal.with_output_types(tuple[int, Any]) | "Shuffle" >> beam.GroupByKey() | "Take" >> take
        )


def whole(elements: beam.PCollection) -> Any:
    """A side input of every element, which also makes the step that takes it wait for them all."""
    return beam.pvalue.AsList(elements)
