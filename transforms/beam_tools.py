"""What the stages' PTransforms share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import apache_beam as beam


def _lane_keys(tasks: list[Any], weight: Callable[[Any], int], lanes: int | None) -> Iterator[tuple[int, Any]]:
    loads = [0] * (lanes or 0)
    for number, task in enumerate(sorted(tasks, key=weight, reverse=True)):
        if loads:
            number = loads.index(min(loads))
            loads[number] += weight(task) + 1
        yield number, task


def _tasks_of(lane: tuple[int, Iterable[Any]]) -> Iterable[Any]:
    return lane[1]


@dataclass
class Spread(beam.PTransform):
    """From one list of tasks to the tasks, shared between workers.

    The local runner deals keys out in turn and never rebalances, so there each worker gets one lane of even weight.
    """

    weight: Callable[[Any], int]
    lanes: int | None

    def expand(self, lists: beam.PCollection) -> beam.PCollection:
        keyed = lists | "Deal" >> beam.FlatMap(_lane_keys, self.weight, self.lanes).with_output_types(tuple[int, Any])
        return keyed | "Shuffle" >> beam.GroupByKey() | "Unpack" >> beam.FlatMap(_tasks_of)


def whole(elements: beam.PCollection) -> Any:
    """A side input of every element, which also makes the step that takes it wait for them all."""
    return beam.pvalue.AsList(elements)
