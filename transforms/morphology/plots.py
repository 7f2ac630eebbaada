"""Plots of a disambiguator's scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from transforms.morphology.accuracy import MEASURES
from transforms.morphology.evaluation import LINE_UP_SIZE, Scores


def write_plots(scores: Scores, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for shift, row in enumerate(("baseline", "model", "best_candidate"), -1):
        heights = [100 * (value or 0) for value in scores.accuracy[row].values()]
        bars = axes.bar(np.arange(len(MEASURES)) + 0.28 * shift, heights, 0.28, label=row.replace("_", " "))
        axes.bar_label(bars, fmt="%.0f", fontsize=8)
    axes.set_xticks(range(len(MEASURES)), [name.replace("_", " ") for name in MEASURES])
    axes.set_ylabel("Words right, %")
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(folder / "accuracy.png", dpi=120)
    if scores.top_k:
        plot_top_k({"ranker": scores.top_k}, folder / "top-k.png")


def plot_top_k(curves: Mapping[str, Sequence[float]], file: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    places = range(1, LINE_UP_SIZE + 1)
    for (name, curve), marker in zip(curves.items(), "os^Dv", strict=False):
        axes.plot(places, 100 * np.array(curve), marker=marker, markersize=4, label=name)
    axes.set(xlabel=f"k, of {LINE_UP_SIZE} readings of a sentence", ylabel="Gold in the top k, %", xticks=places)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(file, dpi=120)
