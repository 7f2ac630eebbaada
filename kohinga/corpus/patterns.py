"""Patterns over runs of tokens, matched from every place in a part at once.

Matching works from a pattern's end back to its start, carrying one array: where the rest of the pattern ends if it
starts at each token. So time is the part's size times the pattern's, and nothing backtracks.
"""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from kohinga.corpus.conditions import Condition, OneOf
from kohinga.corpus.parts import Part, any_within

PREDICTED = OneOf("spelling", frozenset({"predicted"}))


class Rest(NamedTuple):
    ends: np.ndarray | None  # Of the longest match from each token, or 0. None if there is no match at all.
    may_be_empty: bool

    def __or__(self, other: "Rest") -> "Rest":
        if self.ends is None or other.ends is None:
            ends = other.ends if self.ends is None else self.ends
        else:
            ends = np.maximum(self.ends, other.ends)
        return Rest(ends, self.may_be_empty or other.may_be_empty)


@dataclass
class Matcher:
    part: Part
    within_sentence: bool
    _flags: dict[Condition, np.ndarray] = field(default_factory=dict)

    def step(self, condition: Condition, rest: Rest) -> Rest:
        if rest.ends is None and not rest.may_be_empty:
            return rest
        if condition not in self._flags:
            self._flags[condition] = condition(self.part)
        if not (flags := self._flags[condition]).any():
            return Rest(None, False)
        ends = np.arange(1, len(flags) + 1, dtype=np.int32) if rest.may_be_empty else np.zeros(len(flags), np.int32)
        if rest.ends is not None:
            opens = self.part.opens_sentence if self.within_sentence else self.part.opens_document
            np.maximum(ends[:-1], rest.ends[1:] * ~opens[1:], out=ends[:-1])
        ends *= flags
        return Rest(ends if ends.any() else None, False)


class Pattern(Protocol):
    @property
    def steps(self) -> int:
        """The most passes that matching makes over a part."""

    @property
    def shortest(self) -> int: ...

    def before(self, rest: Rest, matcher: Matcher) -> Rest:
        """This pattern, followed by `rest`."""


@dataclass(frozen=True)
class Token:
    condition: Condition
    steps = shortest = 1

    def before(self, rest: Rest, matcher: Matcher) -> Rest:
        return matcher.step(self.condition, rest)


@dataclass(frozen=True)
class Series:
    patterns: tuple[Pattern, ...]

    @property
    def steps(self) -> int:
        return sum(pattern.steps for pattern in self.patterns)

    @property
    def shortest(self) -> int:
        return sum(pattern.shortest for pattern in self.patterns)

    def before(self, rest: Rest, matcher: Matcher) -> Rest:
        for pattern in reversed(self.patterns):
            rest = pattern.before(rest, matcher)
        return rest


@dataclass(frozen=True)
class Choice:
    patterns: tuple[Pattern, ...]

    @property
    def steps(self) -> int:
        return sum(pattern.steps for pattern in self.patterns)

    @property
    def shortest(self) -> int:
        return min(pattern.shortest for pattern in self.patterns)

    def before(self, rest: Rest, matcher: Matcher) -> Rest:
        best = Rest(None, False)
        for pattern in self.patterns:
            best |= pattern.before(rest, matcher)
        return best


@dataclass(frozen=True)
class Repeat:
    pattern: Pattern
    least: int
    most: int

    @property
    def steps(self) -> int:
        return self.pattern.steps * self.most

    @property
    def shortest(self) -> int:
        return self.pattern.shortest * self.least

    def before(self, rest: Rest, matcher: Matcher) -> Rest:
        for _ in range(self.least):
            rest = self.pattern.before(rest, matcher)
        best = rest
        for _ in range(self.most - self.least):
            if (rest := self.pattern.before(rest, matcher)).ends is None:
                break
            best |= rest
        return best


class Hits(NamedTuple):
    """Hit `i` is tokens `start[i]` up to `end[i]` of its part."""

    start: np.ndarray
    end: np.ndarray
    in_boilerplate: int = 0  # How many more were left out.


@dataclass(frozen=True)
class Query:
    pattern: Pattern
    within_sentence: bool = False
    attested: bool = False  # Leave out hits with a predicted spelling.

    def find(self, part: Part) -> Hits:
        """The longest match from each token, less those that lie inside another."""
        ends = self.pattern.before(Rest(None, True), Matcher(part, self.within_sentence)).ends
        if ends is None:
            return Hits(np.zeros(0, np.int32), np.zeros(0, np.int32))
        start = np.flatnonzero(ends > 0).astype(np.int32)
        end = ends[start]
        keep = np.append(True, end[1:] > np.maximum.accumulate(end)[:-1])
        keep &= ~any_within(~part.selected, start, end)
        if self.attested:
            keep &= ~any_within(PREDICTED(part), start, end)
        left_out = np.zeros_like(keep)
        if not part.selection.boilerplate:
            left_out = keep & any_within(part.numbers("boilerplate"), start, end)
        keep &= ~left_out
        return Hits(start[keep], end[keep], int(left_out.sum()))
