"""The annotation sheet for senses: the uses that a model is least sure of, for a person to correct."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np

from schemas.errors import UsageError
from transforms.learning.sheets import Column, write_sheet
from transforms.learning.unlabelled import Text
from transforms.senses.labelled import UNCLEAR, read_examples, uses_of
from transforms.senses.model import SenseModel
from transforms.senses.sampling import sample_uses
from transforms.senses.uses import REACH, Uses

_MOST_USES = 20_000  # Of each word.
_SAME_WITHIN = 4  # Uses that agree for so many tokens on each side are one use.


def write_sense_sheet(folder: Path, texts: Sequence[Text], out: Path, count: int, skip: Sequence[Path]) -> int:
    """The words take turns, so that a rare one gets its share. Returns the number of rows."""
    model, done = SenseModel.load(folder), [example for file in skip for example in read_examples(file)]
    uses = sample_uses(texts, model.lexicon, _MOST_USES)
    codes, confidence = model.decide(uses)
    seen, keys = set(_keys(uses_of(done, model.lexicon))), _keys(uses)
    queues: list[list[int]] = [[] for _ in model.lexicon.words]
    for use in np.argsort(confidence, kind="stable").tolist():
        if keys[use] not in seen:
            seen.add(keys[use])
            queues[uses.word[use]].append(use)
    chosen = list(islice((use for use in chain.from_iterable(zip_longest(*queues)) if use is not None), count))
    if not chosen:
        raise UsageError("the text has no new use of the model's words")
    rows: list[list[str | float]] = []
    for use in sorted(chosen, key=lambda use: uses.word[use]):
        word, sure = model.lexicon.words[uses.word[use]], round(float(confidence[use]), 2)
        left, target, right = uses.text(use)
        rows.append([word, model.labels[codes[use]], left, word if " " in word else target, right, sure])
    columns = [
        Column("word"),
        Column("sense", choices=[*model.labels, UNCLEAR]),
        Column("left", 80),
        Column("target"),
        Column("right", 80),
        Column("confidence", shade_below=0.7),
    ]
    write_sheet(out, columns, rows)
    return len(rows)


def _keys(uses: Uses) -> list[tuple[str, ...]]:
    windows = uses.window[:, REACH - _SAME_WITHIN : REACH + _SAME_WITHIN + 1].tolist()
    return [tuple(uses.folded[form] for form in window) for window in windows]
