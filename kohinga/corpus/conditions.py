"""Tests of one token. Each gives a flag for every token of a part."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kohinga.corpus.parts import Part


class Condition(Protocol):
    def __call__(self, part: Part) -> np.ndarray: ...


@dataclass(frozen=True)
class OneOf:
    column: str
    values: frozenset[str]

    def __call__(self, part: Part) -> np.ndarray:
        column = part.column(self.column)
        return column.where(pc.is_in(column.labels, pa.array(list(self.values), pa.string())))


@dataclass(frozen=True)
class Matches:
    """The whole value matches. Arrow's RE2 takes linear time, whatever the expression."""

    column: str
    expression: str
    ignore_case: bool = False

    def __post_init__(self) -> None:
        pc.match_substring_regex(pa.array([""]), self.expression)  # Raises ArrowInvalid now, not in mid-search.
        self._test(pa.array([""]))

    def __call__(self, part: Part) -> np.ndarray:
        column = part.column(self.column)
        return column.where(self._test(column.labels))

    def _test(self, labels: pa.Array) -> pa.Array:
        return pc.match_substring_regex(labels, f"^(?:{self.expression})$", ignore_case=self.ignore_case)


@dataclass(frozen=True)
class Not:
    condition: Condition

    def __call__(self, part: Part) -> np.ndarray:
        return ~self.condition(part)


@dataclass(frozen=True)
class AllOf:
    conditions: tuple[Condition, ...]

    def __call__(self, part: Part) -> np.ndarray:
        flags = self.conditions[0](part)
        for condition in self.conditions[1:]:
            if flags.any():  # Otherwise its column need not be read.
                flags = flags & condition(part)
        return flags


@dataclass(frozen=True)
class AnyOf:
    conditions: tuple[Condition, ...]

    def __call__(self, part: Part) -> np.ndarray:
        return np.logical_or.reduce([condition(part) for condition in self.conditions])


def any_token(part: Part) -> np.ndarray:
    return np.ones(len(part), np.bool_)


def any_word(part: Part) -> np.ndarray:
    return part.is_word
