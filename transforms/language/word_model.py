"""How likely a word is in each language: its frequency there, backed by a model of letter sequences.

The model is generative, so a language's score rests on its own text alone. A classifier would learn the genres that
happen to tell the training sets apart.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from transforms import models
from transforms.arrays import find_sorted, offsets_of, owners_of, ranges
from transforms.kernels import kernel
from transforms.text.characters import Characters, hashes_of

ORDER = 4
STEP = 0.1  # Costs (negative log probabilities) are stored in bytes, as multiples of this.
UNSEEN_LETTER_COST = 12.0
LONGEST_WORD = 40
OTHER = "und"  # The last column: all the languages pooled, which fits best where none of them does.
FILE = "words.npz"


def letter_grams(words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each letter and word end, it and the letters before it, 16 bits each; and each word's offsets."""
    padding = " " * (ORDER - 1)
    padded = Characters.of([f"{padding}{word[:LONGEST_WORD]} " for word in words])
    points = np.minimum(padded.points, 0xFFFF).astype(np.uint64)
    offsets = offsets_of(np.diff(padded.offsets) - (ORDER - 1))
    places = np.arange(offsets[-1]) + (owners_of(offsets) + 1) * (ORDER - 1)
    grams = np.zeros(len(places), np.uint64)
    for back in range(ORDER):
        grams |= points[places - back] << np.uint64(16 * back)
    return grams, offsets


def last_letters(grams: np.ndarray, count: int) -> np.ndarray:
    return grams & np.uint64((1 << 16 * count) - 1)


@dataclass(frozen=True)
class WordModel:
    languages: list[str]
    grams: np.ndarray  # Sorted letter sequences of every length.
    gram_costs: np.ndarray  # Of the last letter after the others, for each language.
    histories: np.ndarray
    backoff_costs: np.ndarray  # Of a letter that never followed this history.
    word_hashes: np.ndarray  # Sorted; a word has an entry for each language that has it.
    word_languages: np.ndarray
    word_costs: np.ndarray
    novelty: np.ndarray  # The share of each language's running words expected to be missing from its list.

    @classmethod
    def load(cls, folder: Path) -> "WordModel":
        with models.reading(folder, "language") as description:
            return cls([*description["languages"], OTHER], **models.read_arrays(folder / FILE))

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / FILE, **{name: value for name, value in vars(self).items() if name != "languages"})

    def frequencies(self, words: list[str]) -> np.ndarray:
        """The listed frequency of each folded word in each language, or zero."""
        hashes = hashes_of(words)
        first = np.searchsorted(self.word_hashes, hashes)
        counts = np.searchsorted(self.word_hashes, hashes, "right") - first
        owner, entries = owners_of(offsets_of(counts)), ranges(first, counts)
        result = np.zeros((len(words), len(self.languages)), np.float32)
        result[owner, self.word_languages[entries]] = np.exp(-STEP * self.word_costs[entries])
        return result

    def log_probabilities(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """For each folded word and language: the log probability, and whether the word is listed."""
        listed = self.frequencies(words)
        spelt = np.log(self.novelty) - self._spelling_costs(words)
        seen = listed > 0
        spelt[seen] = np.logaddexp(spelt[seen], np.log((listed * (1 - self.novelty))[seen]))
        return spelt, seen

    def _spelling_costs(self, words: list[str]) -> np.ndarray:
        all_grams, offsets = letter_grams(words)
        grams, inverse = np.unique(all_grams, return_inverse=True)
        costs = np.zeros((len(grams), len(self.languages)), np.int16)
        waiting = np.arange(len(grams))
        for length in range(ORDER, 0, -1):
            wanted = last_letters(grams[waiting], length)
            found = (places := find_sorted(self.grams, wanted)) >= 0
            costs[waiting[found]] += self.gram_costs[places[found]]
            waiting = waiting[~found]
            found = (places := find_sorted(self.histories, wanted[~found] >> np.uint64(16))) >= 0
            costs[waiting[found]] += self.backoff_costs[places[found]]
        costs[waiting, :-1] += round(UNSEEN_LETTER_COST / STEP)  # Another script is surely another language.
        return _sum_rows(costs, inverse, offsets) * np.float32(STEP)


@kernel
def _sum_rows(table: np.ndarray, rows: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(offsets) - 1, table.shape[1]), np.float32)
    for run in range(len(sums)):
        for i in range(offsets[run], offsets[run + 1]):
            for column in range(table.shape[1]):
                sums[run, column] += table[rows[i], column]
    return sums
