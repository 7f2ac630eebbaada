"""How often picked readings are the treebank's."""

from collections.abc import Callable, Iterable, Mapping

from transforms.learning.scoring import percent, table
from transforms.morphology.reading import Reading, tag_set

MEASURES: dict[str, Callable[[Reading], object]] = {
    "lemma": lambda reading: reading.lemma,
    "pos": lambda reading: reading.pos,
    "tag_set": tag_set,
    "features": lambda reading: reading.features,
    "all": lambda reading: reading,
}
Accuracy = dict[str, float | None]


def _share_true(flags: Iterable[object]) -> float | None:
    values = list(map(bool, flags))
    return sum(values) / len(values) if values else None


def accuracy(picked_and_gold: Iterable[tuple[Reading, Reading]]) -> Accuracy:
    """A word left with no reading is wrong. A lemma that the treebank leaves out is not scored."""
    pairs = list(picked_and_gold)
    with_lemma = [(picked, gold) for picked, gold in pairs if gold.lemma != "_"]
    return {
        name: _share_true(
            picked.pos and view(picked) == view(gold)
            for picked, gold in (with_lemma if name in ("lemma", "all") else pairs)
        )
        for name, view in MEASURES.items()
    }


def percent_table(title: str, rows: Mapping[str, Mapping[str, float | None]]) -> str:
    header = [title, *(name.replace("_", " ") for name in next(iter(rows.values())))]
    return table(
        header, [[name.replace("_", " "), *(percent(v, 1) for v in row.values())] for name, row in rows.items()]
    )
