"""Plots of a disambiguator's scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from transforms.learning.plots import plot_bars, save_plot
from transforms.morphology.accuracy import MEASURES
from transforms.morphology.evaluation import LINE_UP_SIZE, Scores


def write_plots(scores: Scores, folder: Path) -> None:
    rows = ("baseline", "model", "best_candidate")
    series = {row.replace("_", " "): [value or 0 for value in scores.accuracy[row].values()] for row in rows}
    measures = [name.replace("_", " ") for name in MEASURES]
    plot_bars(folder / "accuracy.png", "Readings", "Share of words right", measures, series)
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
    save_plot(figure, file)
