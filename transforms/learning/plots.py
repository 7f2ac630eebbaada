"""Pictures of scores, for any labels."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from transforms.learning.scoring import LabelScores, Matches

_MOST_LABELS = 60  # More cannot be read; the commonest are drawn.
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072B2", "#999999", "#56B4E9", "#009E73", "#E69F00", "#D55E00", "#CC79A7")
_MOST_INCHES = 60


def plot_confusion(scores: LabelScores, file: Path) -> None:
    """Shaded by share of the row, so that rare labels show too."""
    counts = np.array(scores.confusion)
    totals = counts.sum(axis=1)
    shown = np.sort(np.argsort(-totals, kind="stable")[:_MOST_LABELS])
    counts, labels = counts[np.ix_(shown, shown)], [scores.labels[place] for place in shown]
    shares = counts / np.maximum(totals[shown, None], 1)
    figure = Figure((3.5 + 0.4 * len(labels), 2.5 + 0.4 * len(labels)), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.imshow(100 * shares, cmap="Blues", vmin=0, vmax=100), label="% of the row", shrink=0.7)
    axes.set_xticks(range(len(labels)), labels, rotation=90, parse_math=False)
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    axes.set(xlabel="given", ylabel="expected", title="Confusion matrix")
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", fontsize=7, color=colour)
    save_plot(figure, file)


def plot_matches(matches: Mapping[str, Matches], file: Path) -> None:
    labels = sorted(matches, key=lambda label: -matches[label].expected)[:_MOST_LABELS]
    figure = Figure((7, 1.5 + 0.4 * len(labels)), layout="constrained")
    axes = figure.subplots()
    for shift, measure in zip((-0.27, 0, 0.27), ("precision", "recall", "F1"), strict=True):
        values = [100 * getattr(matches[label], measure.lower()) for label in labels]
        axes.barh(np.arange(len(labels)) + shift, values, 0.27, label=measure)
    axes.set_yticks(range(len(labels)), [f"{label} ({matches[label].expected})" for label in labels], parse_math=False)
    axes.set(xlim=(0, 100), xlabel="%", ylim=(len(labels) - 0.4, -0.6))
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    save_plot(figure, file)


def plot_curve(sizes: Sequence[int], scores: Sequence[float], unit: str, measure: str, file: Path) -> None:
    figure = Figure((6, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(sizes, [100 * score for score in scores], marker="o")
    axes.set(xlabel=f"training {unit}", ylabel=f"{measure} (%)", title="Learning curve", xlim=(0, None))
    axes.grid(alpha=0.3)
    save_plot(figure, file)


def plot_bars(
    file: Path, title: str, measure: str, groups: Sequence[str], series: Mapping[str, Sequence[float]]
) -> None:
    """A group of bars for each of `groups`, with values from 0 to 1."""
    width = min(max(7, 2.5 + len(groups) * (0.12 + 0.11 * len(series))), _MOST_INCHES)
    figure = Figure(figsize=(width, 4.5), layout="constrained")
    axes = figure.subplots()
    for number, (name, values) in enumerate(series.items()):
        places = np.arange(len(groups)) + (number + 0.5) * 0.8 / len(series) - 0.4
        axes.bar(places, values, 0.8 / len(series), label=name, color=_COLOURS[number % len(_COLOURS)])
    axes.set_xticks(range(len(groups)), groups, rotation=45, ha="right", parse_math=False)
    axes.set(title=title, ylabel=measure, ylim=(0, 1), axisbelow=True)
    axes.grid(axis="y", color="#dddddd")
    figure.legend(loc="outside right upper", frameon=False)
    save_plot(figure, file)


def save_plot(figure: Figure, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(file, dpi=120)
