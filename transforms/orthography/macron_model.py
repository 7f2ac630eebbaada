"""The trained macron restorer, as stored."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from transforms import models
from transforms.orthography import chooser
from transforms.orthography.features import letter_features, name_of
from transforms.orthography.lexicon import Lexicon
from transforms.orthography.vowels import Vowels

LONG, PAIR = name_of("long"), name_of("pair")
FILE = "macrons.npz"


def option_names(forms: list[str], vowels: Vowels) -> list[tuple[int, int]]:
    """Each rival to the commonest spelling learns for itself, and a long one with its like (`tāngata`, `wāhine`)."""
    shared = [name_of(f"{vowels.long_places(forms[0])}{vowels.long_places(form)}") * (len(form) > 4) for form in forms]
    return [(0, 0), *zip(map(name_of, forms[1:]), shared[1:], strict=True)]


@dataclass(frozen=True)
class MacronModel:
    lexicon: Lexicon
    classes: dict[str, int]  # Of common bare words, by the company that they keep. A particle's is negative.
    lemmas: dict[str, str]
    context_weights: np.ndarray
    letter_weights: np.ndarray

    @classmethod
    def load(cls, folder: Path | None, vowels: Vowels) -> "MacronModel":
        """With no folder, a model that knows no word and so changes none."""
        if folder is None:
            return cls(Lexicon(vowels, {}), {}, {}, *np.zeros((2, 1 << chooser.BITS), np.int8))
        with models.reading(folder, "macrons"):
            stored = models.read_arrays(folder / FILE)
            words = json.loads(stored["words"].tobytes())
            lexicon = Lexicon(vowels, dict(zip(words["forms"], stored["weights"].tolist(), strict=True)))
            return cls(lexicon, words["classes"], words["lemmas"], stored["context_weights"], stored["letter_weights"])

    def save(self, folder: Path) -> None:
        words = {"forms": list(self.lexicon.weights), "classes": self.classes, "lemmas": self.lemmas}
        np.savez_compressed(
            folder / FILE,
            words=np.frombuffer(json.dumps(words, ensure_ascii=False).encode(), np.uint8),
            weights=np.array(list(self.lexicon.weights.values()), np.float32),
            context_weights=self.context_weights,
            letter_weights=self.letter_weights,
        )

    def letter_odds(self, question: int, words: list[str], places: list[list[int]]) -> list[list[float]]:
        """For the given letters of words that the lexicon lacks, the log odds of being `LONG`, or a long `PAIR`."""
        which = np.repeat(np.arange(len(words)), [len(own) for own in places])
        features = letter_features(words, which, np.array([place for own in places for place in own], np.int64))
        names = np.full((len(which), 1, 1), question, np.uint32)
        odds = iter(chooser.score(self.letter_weights, features, names)[:, 0].tolist())
        return [[next(odds) for _ in own] for own in places]
