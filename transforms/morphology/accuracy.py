"""How often picked readings are the treebank's."""

from collections.abc import Callable, Iterable, Mapping

from tabulate import tabulate

from transforms.morphology.reading import Reading, tag_set

MEASURES: dict[str, Callable[[Reading], object]] = {
    "lemma": lambda reading: reading.lemma,
    "pos": lambda reading: reading.pos,
    "tag_set": tag_set,
    "features": lambda reading: reading.features,
    "all": lambda reading: reading,
}
Accuracy = dict[str, float | None]


def share(flags: Iterable[object]) -> float | None:
    values = list(map(bool, flags))
    return sum(values) / len(values) if values else None


def accuracy(picked_and_gold: Iterable[tuple[Reading, Reading]]) -> Accuracy:
    """A word left with no reading is wrong. A lemma that the treebank leaves out is not scored."""
    pairs = list(picked_and_gold)
    with_lemma = [(picked, gold) for picked, gold in pairs if gold.lemma != "_"]
    return {
        name: share(
            picked.pos and view(picked) == view(gold)
            for picked, gold in (with_lemma if name in ("lemma", "all") else pairs)
        )
        for name, view in MEASURES.items()
    }


def percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.1f}"


def percent_table(title: str, rows: Mapping[str, Mapping[str, float | None]]) -> str:
    header = [title, *(name.replace("_", " ") for name in next(iter(rows.values())))]
    cells = [[name.replace("_", " "), *map(percent, row.values())] for name, row in rows.items()]
    return tabulate(cells, header, disable_numparse=True, colalign=["left", *["right"] * (len(header) - 1)])
