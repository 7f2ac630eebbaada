"""The words that a model decides, and their senses."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from transforms.senses.targets import parts_of
from transforms.text.characters import hashes_of

GEOGRAPHIC, OTHER = "geographic", "other"


def spelling_of(word: str) -> str:
    """A word as someone typed it in a table or a command, in the form that tokens are matched with."""
    return " ".join(parts_of(unicodedata.normalize("NFKC", word).strip(" .,;:!?")))


@dataclass(frozen=True)
class Lexicon:
    """`senses[n]` are those of `words[n]`, and `spellings` leads from each folded spelling to that `n`."""

    words: list[str]
    senses: list[list[str]]
    spellings: dict[str, int]

    @classmethod
    def of(cls, senses: Mapping[str, Iterable[str]], forms: Iterable[tuple[str, str]] = ()) -> "Lexicon":
        """Words that fold alike are one word. `forms` pairs a word with another form of it, such as a plural."""
        words: dict[str, tuple[str, list[str]]] = {}
        for word, own in senses.items():
            words.setdefault(spelling_of(word), (word, []))[1].extend(own)
        spellings = {spelling: number for number, spelling in enumerate(words)}
        for word, form in forms:
            if spelling_of(word) in words and spelling_of(form):
                spellings.setdefault(spelling_of(form), spellings[spelling_of(word)])
        entries = words.values()
        return cls([word for word, _ in entries], [list(dict.fromkeys(own)) for _, own in entries], spellings)

    def number_of(self, word: str) -> int:
        """-1 for a word that is not here."""
        return self.spellings.get(spelling_of(word), -1)

    @cached_property
    def sense_counts(self) -> np.ndarray:
        return np.array([len(senses) for senses in self.senses])

    @cached_property
    def width(self) -> int:
        return int(self.sense_counts.max())

    @cached_property
    def keys(self) -> np.ndarray:
        return hashes_of([spelling_of(word) for word in self.words])

    def best(self, word: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sense with the highest score among each word's own, the first if they tie, and its softmax share."""
        scores = np.where(np.arange(self.width) < self.sense_counts[word, None], scores, -np.inf)
        return scores.argmax(1), 1 / np.exp(scores - scores.max(1, keepdims=True)).sum(1)
