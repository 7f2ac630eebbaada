"""Bar charts with a group of bars for each word."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072B2", "#999999", "#56B4E9", "#009E73", "#E69F00", "#D55E00", "#CC79A7")
_MOST_INCHES = 60


def bars(file: Path, title: str, measure: str, words: Sequence[str], series: Mapping[str, Sequence[float]]) -> None:
    width = min(max(7, 2.5 + len(words) * (0.12 + 0.11 * len(series))), _MOST_INCHES)
    figure = Figure(figsize=(width, 4.5), layout="constrained")
    axes = figure.subplots()
    for number, (name, values) in enumerate(series.items()):
        places = np.arange(len(words)) + (number + 0.5) * 0.8 / len(series) - 0.4
        axes.bar(places, values, 0.8 / len(series), label=name, color=_COLOURS[number % len(_COLOURS)])
    axes.set_xticks(range(len(words)), words, rotation=45, ha="right", parse_math=False)
    axes.set(title=title, ylabel=measure, ylim=(0, 1), axisbelow=True)
    axes.grid(axis="y", color="#dddddd")
    figure.legend(loc="outside right upper", frameon=False)
    file.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(file, dpi=120)
