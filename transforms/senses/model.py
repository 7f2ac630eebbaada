"""A stored sense model: its words and senses, and the method that chooses between them."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from transforms import models
from transforms.arrays import ranges
from transforms.senses.lexicon import Lexicon
from transforms.senses.methods import METHODS
from transforms.senses.targets import Targets
from transforms.senses.uses import Uses, uses_in
from transforms.text.columns import codes_of, label_column
from transforms.text.tokens import Tokens

ARRAYS = "weights.npz"
_USES_AT_ONCE = 8192  # Bounds memory, and keeps the work in the processor's cache.


class Decider(Protocol):
    def decide(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        """For each use, the number of a sense among its word's, and a confidence from 0 to 1."""


class SenseModel:
    def __init__(self, method: str, lexicon: Lexicon, arrays: Mapping[str, np.ndarray], language: str | None) -> None:
        self.method, self.lexicon, self.arrays, self.language = method, lexicon, arrays, language
        self._decider: Decider = METHODS[method].decider(method, lexicon, arrays)
        self._targets = Targets(lexicon.spellings)
        self.labels = sorted({sense for senses in lexicon.senses for sense in senses})
        code_of = {label: code for code, label in enumerate(self.labels)}
        self._codes = np.array([code_of[sense] for senses in lexicon.senses for sense in senses], np.int32)
        self._first_code = np.cumsum(lexicon.sense_counts) - lexicon.sense_counts

    @classmethod
    def load(cls, folder: Path) -> "SenseModel":
        with models.reading(folder, "senses") as settings:
            lexicon, arrays = Lexicon(**settings["lexicon"]), models.read_arrays(folder / ARRAYS)
            return cls(settings["method"], lexicon, arrays, settings["language"])

    def save(self, out: Path, card: str) -> None:
        settings = {"method": self.method, "language": self.language, "lexicon": asdict(self.lexicon)}
        arrays: dict[str, Any] = dict(self.arrays)
        with models.new_model(out, "senses", settings, card) as folder:
            np.savez(folder / ARRAYS, **arrays)

    def decide(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        """For each use, its sense's place in `labels`, and a confidence."""
        sense, confidence = np.zeros(len(uses), np.int64), np.zeros(len(uses), np.float32)
        for start in range(0, len(uses), _USES_AT_ONCE):
            rows = slice(start, start + _USES_AT_ONCE)
            sense[rows], confidence[rows] = self._decider.decide(uses.select(rows))
        return self._codes[self._first_code[uses.word] + sense], confidence

    def annotate(self, tokens: Tokens, columns: Mapping[str, pa.Array]) -> dict[str, pa.Array]:
        found = self._targets.find(tokens)
        if self.language and "lang" in columns:
            codes, languages = codes_of(columns["lang"].take(found.first))
            ours = np.array([*(language in (self.language, "und") for language in languages), True])[codes]
            found = found.select(ours)
        first, length = found.first, found.length
        codes, confidence = self.decide(uses_in(tokens, found, columns))
        use = np.repeat(np.arange(len(first)), length)
        at = ranges(first, length)
        senses = np.full(len(tokens), -1, np.int32)
        senses[at] = codes[use]
        confidences = np.full(len(tokens), np.nan, np.float32)
        confidences[at] = confidence[use]
        return {
            "sense": label_column(senses, self.labels),
            "sense_method": label_column(np.minimum(senses, 0), [self.method]),
            "sense_confidence": pa.array(confidences, mask=np.isnan(confidences)),
        }
