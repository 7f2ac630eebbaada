"""A CoNLL-U file as sentences of words with their readings."""

import unicodedata
from pathlib import Path

from schemas.errors import UsageError
from transforms.learning.grids import Line, grid_of
from transforms.morphology.reading import NO_FEATURES, Reading, Sentence, Word, features_of, features_text

_COLUMNS = 10


def read_treebank(file: Path) -> list[Sentence]:
    return [[_word(file, line) for line in lines] for lines in grid_of(file).sentences]


def _word(file: Path, line: Line) -> Word:
    if len(line.cells) != _COLUMNS:
        raise UsageError(f"{file}, {line.locator}: readings are learned from CoNLL-U, which has ten columns")
    form, lemma, pos, _, features = (unicodedata.normalize("NFC", cell) for cell in line.cells[1:6])
    if not form or pos in ("", "_"):
        raise UsageError(f"{file}, {line.locator}: a word needs its form and its UPOS")
    if features not in ("", NO_FEATURES) and not all("=" in pair[1:-1] for pair in features.split("|")):
        raise UsageError(f"{file}, {line.locator}: {features!r} is not FEATS, such as Case=Gen|Number=Sing")
    return Word(form, Reading(lemma or "_", pos.upper(), features_text(features_of(features))))
