"""What a tagger has learnt."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from schemas.errors import UsageError, check_range
from transforms.tagging.crf import CrfWeights
from transforms.tagging.memory import Memory, column_names
from transforms.tagging.tagger import Tagger, read_list


@dataclass(frozen=True)
class View:
    tables: dict[str, list[dict[str, Any]]]

    def as_json(self) -> dict[str, Any]:
        return self.tables

    def as_text(self) -> str:
        return "\n\n".join(
            f"{title.replace('_', ' ').capitalize()}\n{tabulate(rows, 'keys', disable_numparse=True)}"
            for title, rows in self.tables.items()
        )


def view(model: Path, top: int, tag: str | None) -> View:
    tagger = Tagger.load(model)
    check_range("--top", top, 1)
    if tag is not None and tag not in tagger.tags:
        raise UsageError(f"{model} has no tag {tag}; it has {' '.join(sorted(tagger.tags))}")
    if "memory" in tagger.parts:
        return _gain_ratios(tagger.parts["memory"], tagger.pos is not None)
    return _weights(tagger.parts["weights"], read_list(model, "features"), top, tag)


def _weights(weights: CrfWeights, features: list[str], top: int, only: str | None) -> View:
    tags = weights.tags.tolist()
    steps = [
        {"from": tags[before], "to": tags[after], "weight": round(float(weight), 3)}
        for (before, after), weight in np.ndenumerate(weights.transitions)
        if only in (None, tags[before], tags[after])
    ]
    steps.sort(key=lambda step: -step["weight"])
    strongest = []
    for tag in sorted(tags) if only is None else [only]:
        places = np.flatnonzero(weights.states["tag"] == tags.index(tag))
        for place in places[np.argsort(-weights.states["weight"][places], kind="stable")[:top]]:
            template, *values = features[place].split("\t")
            value = " ".join(value or "∅" for value in values)
            weight = round(float(weights.states["weight"][place]), 3)
            strongest.append({"tag": tag, "feature": template, "value": value, "weight": weight})
    return View({"likely_transitions": steps[:top], "unlikely_transitions": steps[::-1][:top], "features": strongest})


def _gain_ratios(memory: Memory, reads_pos: bool) -> View:
    tables = {}
    titles, ratios = ("known_words", "unknown_words"), (memory.tree_weights, memory.case_weights)
    for title, names, weights in zip(titles, column_names(reads_pos), ratios, strict=True):
        order = np.argsort(-weights, kind="stable")
        tables[title] = [{"feature": names[at], "gain_ratio": round(float(weights[at]), 3)} for at in order]
    return View(tables)
