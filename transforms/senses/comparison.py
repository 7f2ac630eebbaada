"""The Māori paper's Table 3 and Figure 1, for any labelled file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from transforms.learning.scoring import table
from transforms.senses.evaluation import cross_validate
from transforms.senses.labelled import Example
from transforms.senses.lexicon import GEOGRAPHIC
from transforms.senses.methods import DEFAULT, RULES

TITLES = {
    "all-geographic": "Method 0",
    "count": "Method 1",
    "particle": "Method 2",
    "weighted": "Method 3",
    "naive-bayes": "Method 4 NB",
    "svm": "Method 4 SVM",
    DEFAULT: "Default",
}
_COLUMNS = {"t": "threshold", "p": "precision", "r": "recall", "f1": "f1"}


@dataclass(frozen=True)
class Comparison:
    """`methods[name]` is that method's evaluation as JSON. A rule's words also have the commonest `threshold`."""

    folds: int
    counts: dict[str, dict[str, int]]
    methods: dict[str, dict[str, Any]]

    def as_json(self) -> dict[str, Any]:
        return {"folds": self.folds, "counts": self.counts, "methods": self.methods}

    def as_text(self) -> str:
        header = ["\nword", "uses\n0", "\n1", "\n%1"]
        rows: list[list[object]] = [
            [word, own["other"], own["geographic"], f"{own['geographic'] / sum(own.values()):.0%}"]
            for word, own in self.counts.items()
        ]
        rows += [["mean", "", "", ""], ["accuracy", "", "", ""]]
        for method, scores in self.methods.items():
            cells = [*scores["words"].values(), scores["mean"], {"f1": scores["accuracy"]}]
            columns = [column for column, name in _COLUMNS.items() if any(name in own for own in cells)]
            header.append(f"{TITLES[method]}\n{' '.join(f'{column:>5}' for column in columns)}")
            for row, own in zip(rows, cells, strict=True):
                row.append(" ".join(_cell(column, own.get(_COLUMNS[column])) for column in columns))
        return (
            f"{table(header, rows)}\n\nClass 1 is geographic; p, r and f1 are its own, by {self.folds}-fold "
            "cross-validation. Each fold picks its threshold from its training uses; t is the commonest pick."
        )

    def plot(self, file: Path) -> None:
        from transforms.learning.plots import plot_bars

        series = {
            TITLES[method]: [own.get("precision", np.nan) for own in scores["words"].values()]
            for method, scores in self.methods.items()
        }
        plot_bars(file, "Geographic word senses: precision of each method", "Precision", list(self.counts), series)


def _cell(column: str, value: float | None) -> str:
    return "    -" if value is None else f"{value:5g}" if column == "t" else f"{value:.3f}"


def compare(
    examples: Sequence[Example], folds: int, given: Mapping[str, np.ndarray], taggers: Sequence[Path]
) -> Comparison:
    """`given` holds what the rules need and an embedding's arrays."""
    methods, counts = {}, {}
    for method in TITLES:
        scores, models = cross_validate(method, given, examples, folds, taggers if method == DEFAULT else ())
        methods[method] = scores.as_json()
        for word, own in methods[method]["words"].items():
            geographic = int((scores.gold[scores.word == word] == GEOGRAPHIC).sum())
            counts[word] = {"other": own["uses"] - geographic, "geographic": geographic}
            if method in RULES and method != "all-geographic":
                picks = Counter(float(model.arrays["thresholds"][model.lexicon.number_of(word)]) for model in models)
                own["threshold"] = picks.most_common(1)[0][0]
    return Comparison(folds, counts, methods)
