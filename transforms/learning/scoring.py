"""Precision, recall, F1 and the confusion matrix, for any labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tabulate import tabulate


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def percent(fraction: float | None, digits: int = 2) -> str:
    return "-" if fraction is None else f"{100 * fraction:.{digits}f}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A column of names, then columns of figures."""
    rows = list(rows)
    aligns = ["left", *["right"] * (len(header) - 1)] if rows else None
    return tabulate(rows, header, disable_numparse=True, colalign=aligns)


@dataclass(frozen=True)
class Matches:
    """How many items were expected, how many were predicted, and how many were both."""

    expected: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float:
        return share(self.correct, self.predicted)

    @property
    def recall(self) -> float:
        return share(self.correct, self.expected)

    @property
    def f1(self) -> float:
        return share(2 * self.correct, self.expected + self.predicted)

    def as_json(self) -> dict[str, Any]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, "support": self.expected}


def matches_by_label(expected: Iterable[str], predicted: Iterable[str], correct: Iterable[str]) -> dict[str, Matches]:
    counts = Counter(expected), Counter(predicted), Counter(correct)
    return {label: Matches(*(count[label] for count in counts)) for label in sorted(counts[0] | counts[1])}


def matches_table(heading: str, matches: dict[str, Matches]) -> str:
    rows = [(name, *map(percent, (m.precision, m.recall, m.f1)), m.expected) for name, m in matches.items()]
    return table([heading, "precision", "recall", "F1", "support"], rows)


@dataclass(frozen=True)
class LabelScores:
    """`confusion[i][j]` items that should have `labels[i]` were given `labels[j]`."""

    per_label: dict[str, Matches]
    confusion: list[list[int]]

    @classmethod
    def of(cls, expected: Sequence[str], predicted: Sequence[str]) -> "LabelScores":
        pairs = Counter(zip(expected, predicted, strict=True))
        correct = (label for label, given in pairs.elements() if label == given)
        per_label = matches_by_label(expected, predicted, correct)
        return cls(per_label, [[pairs[label, given] for given in per_label] for label in per_label])

    @property
    def labels(self) -> list[str]:
        return list(self.per_label)

    @property
    def accuracy(self) -> float:
        return share(sum(matches.correct for matches in self.per_label.values()), sum(map(sum, self.confusion)))

    @property
    def macro(self) -> dict[str, float]:
        """Means in which each label counts alike."""
        scores = self.per_label.values()
        return {
            name: share(sum(getattr(m, name) for m in scores), len(scores)) for name in ("precision", "recall", "f1")
        }

    def as_json(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "macro": self.macro,
            "per_tag": {label: matches.as_json() for label, matches in self.per_label.items()},
            "confusion": {"labels": self.labels, "counts": self.confusion},
        }

    def as_text(self) -> str:
        rows = [
            (label, *(count or "." for count in row)) for label, row in zip(self.labels, self.confusion, strict=True)
        ]
        return f"{matches_table('tag', self.per_label)}\n\n{table(['expected ↓ given →', *self.labels], rows)}"


@dataclass(frozen=True)
class ScoreTable:
    """An evaluation that is one table."""

    summary: dict[str, Any]
    rows: list[dict[str, Any]]

    def as_json(self) -> dict[str, Any]:
        return {**self.summary, "groups": self.rows}

    def as_text(self) -> str:
        lines = [
            f"{name}: {value:.4g}" if isinstance(value, float) else f"{name}: {value}"
            for name, value in self.summary.items()
        ]
        return "\n".join([*lines, "", tabulate(self.rows, "keys", floatfmt=".4f")])
