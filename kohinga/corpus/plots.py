"""Small plots, as SVG that a page can hold. They are drawn at a phone's width, so their text stays readable."""

import base64
import io
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

# Okabe and Ito's colours. Hatching tells the series apart in black and white.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999")
_HATCHES = ("", "////", "....", "\\\\\\\\", "xxxx", "----", "||||")
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "kohinga",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "hatch.linewidth": 0.4,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
}
_LONGEST_LABEL, _MOST_TICKS = 22, 7
_drawing = threading.Lock()  # Matplotlib's settings belong to the whole process.
Series = Mapping[str, Sequence[float]]


def bars(labels: Sequence[str], series: Series, measure: str) -> str:
    """A bar a label, from the top down, with the series stacked."""
    with _axes(0.9 + 0.25 * len(labels) + 0.35 * (len(series) > 1)) as axes:
        _stack(axes, range(len(labels)), series, 0.75, "horizontal")
        short = [label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…" for label in labels]
        axes.set_yticks(range(len(labels)), [_printable(label) for label in short])
        axes.set(xlabel=measure, ylim=(len(labels) - 0.5, -0.5))
        return _address(axes)


def columns(labels: Sequence[str], series: Series, measure: str, along: str = "") -> str:
    """A column a label, with the series stacked. An empty label is a break in the axis."""
    with _axes(2.1 + 0.35 * (len(series) > 1) + 0.2 * bool(along)) as axes:
        _stack(axes, range(len(labels)), series, 0.85, "vertical")
        stride, ticks = (len(labels) - 1) // _MOST_TICKS + 1, [0]
        for place, label in enumerate(labels):
            if not label:
                axes.axvline(place, color="#777777", linewidth=0.8, linestyle=(0, (2, 3)))
            elif place - ticks[-1] >= stride:
                ticks.append(place)
        axes.set_xticks(ticks, [labels[tick] for tick in ticks])
        axes.set(ylabel=measure, xlabel=along, xlim=(-1, len(labels)))
        return _address(axes)


@contextmanager
def _axes(height: float) -> Iterator[Axes]:
    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser's fonts draw the text.
        yield Figure((4.3, height), layout="constrained").subplots()


def _stack(axes: Axes, places: Sequence[int], series: Series, thickness: float, orientation: str) -> None:
    upright, base = orientation == "vertical", [0.0] * len(places)
    for number, (name, values) in enumerate(series.items()):
        style: Any = {"color": _COLOURS[number % len(_COLOURS)], "hatch": _HATCHES[number % len(_HATCHES)]}
        (axes.bar if upright else axes.barh)(
            places, values, thickness, base, label=_printable(name), edgecolor="white", linewidth=0, **style
        )
        base = [low + value for low, value in zip(base, values, strict=True)]
    measured = axes.yaxis if upright else axes.xaxis
    (axes.set_ylim if upright else axes.set_xlim)(0, max(*base, 1) * 1.04)
    measured.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    measured.set_major_formatter(EngFormatter(sep=""))
    measured.grid(color="#e3e3e3")
    if len(series) > 1:
        axes.figure.legend(loc="outside upper center", ncols=3 if len(series) != 4 else 2, frameon=False)


def _printable(label: str) -> str:
    """XML cannot hold a control character."""
    return "".join(filter(str.isprintable, label))


def _address(axes: Axes) -> str:
    file = io.BytesIO()
    cast(Figure, axes.figure).savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(file.getvalue()).decode()}"
