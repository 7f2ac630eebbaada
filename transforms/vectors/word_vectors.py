"""Word vectors in word2vec's text format, with the vectors of subwords beside them."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from schemas.errors import UsageError
from transforms import models
from transforms.learning.weights import Weights
from transforms.text.characters import hashes_of
from transforms.text.folding import fold

VECTORS, SUBWORDS = "vectors.vec", "subwords.npz"
SHORTEST_SUBWORD, LONGEST_SUBWORD = 5, 6  # Māori has few syllables, so shorter ones join unrelated words.
MOST_DIMENSIONS = 1000


def subwords_of(word: str) -> list[str]:
    marked = f"<{word}>"
    sizes = range(SHORTEST_SUBWORD, LONGEST_SUBWORD + 1)
    return [marked[start : start + size] for size in sizes for start in range(len(marked) - size + 1)]


def unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-9)[:, None]


@dataclass(frozen=True)
class WordVectors:
    """The most frequent word comes first."""

    words: list[str]
    vectors: np.ndarray
    subwords: Path | None = None

    @classmethod
    def load(cls, path: Path) -> "WordVectors":
        """From a `vectors` model, or any file in word2vec's text format."""
        if path.is_dir():
            models.describe(path, "vectors")
        file = path / VECTORS if path.is_dir() else path
        try:
            with file.open("rb") as stream:
                _, dimensions = map(int, stream.readline(100).split())
            if not 1 <= dimensions <= MOST_DIMENSIONS:
                raise UsageError(f"{file}: vectors must have from 1 to {MOST_DIMENSIONS} dimensions")
            types = {"f0": pa.string()} | {f"f{number + 1}": pa.float32() for number in range(dimensions)}
            table = csv.read_csv(
                file,
                csv.ReadOptions(skip_rows=1, autogenerate_column_names=True),
                csv.ParseOptions(delimiter=" ", quote_char=False),
                csv.ConvertOptions(column_types=types, include_columns=list(types), null_values=[]),
            )
            vectors = np.column_stack([np.from_dlpack(column.combine_chunks()) for column in table.columns[1:]])
        except OSError as error:
            raise UsageError(f"cannot read {file}: {error.strerror}") from None
        except (ValueError, KeyError):
            raise UsageError(f"{file} is not in word2vec's text format") from None
        return cls(table["f0"].to_pylist(), vectors, path / SUBWORDS if path.is_dir() else None)

    def vector(self, word: str) -> np.ndarray | None:
        """That of the word, or else of its commonest other spelling, or else of its subwords."""
        if (row := self._row(word)) is not None:
            return self.vectors[row]
        if self._subwords is None:
            return None
        vector = self._subwords.of(hashes_of(subwords_of(_lower(word)))).sum(0, np.float32)
        return vector if vector.any() else None

    def neighbours(self, word: str, count: int) -> list[tuple[str, float]]:
        """The nearest other words, with their cosine similarity."""
        if (vector := self.vector(word)) is None:
            raise UsageError(f"the vectors know neither {word!r} nor any part of it")
        similarity = unit_rows(self.vectors) @ unit_rows(vector[None])[0]
        own = self._row(word)
        rows = [row for row in np.argsort(-similarity, kind="stable")[: count + 1].tolist() if row != own]
        return [(self.words[row], float(similarity[row])) for row in rows[:count]]

    def _row(self, word: str) -> int | None:
        lower = _lower(word)
        if (row := self._row_of.get(word, self._row_of.get(lower))) is not None:
            return row
        return self._row_of_folded.get(fold(lower))

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return first_rows(self.words)

    @cached_property
    def _row_of_folded(self) -> dict[str, int]:
        return first_rows([fold(word) for word in self.words])

    @cached_property
    def _subwords(self) -> Weights | None:
        if self.subwords is None:
            return None
        with models.reading(self.subwords.parent):
            return Weights(**models.read_arrays(self.subwords))


def first_rows(words: Sequence[str]) -> dict[str, int]:
    return dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))


def _lower(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower()
