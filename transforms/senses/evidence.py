"""Applying the dictionary methods: each learns which words, at which distances, speak for which sense."""

from collections.abc import Mapping

import numpy as np

from transforms.learning.weights import ABSENT, Weights, joined
from transforms.senses.lexicon import Lexicon, spelling_of
from transforms.senses.uses import REACH, Uses
from transforms.text.characters import hashes_of

ANYWHERE = 0  # The distance of evidence that counts wherever it lies.
PLACED = 3  # Up to this distance a word's position is evidence too.


def evidence_keys(words: np.ndarray, collocates: np.ndarray, distances: np.ndarray | int) -> np.ndarray:
    """`words` and `collocates` are keys."""
    return joined(joined(words, np.asarray(distances + 2 * REACH).astype(np.uint64)), collocates)


def evidence_in(uses: Uses, lexicon: Lexicon) -> np.ndarray:
    """A row of keys for each use: each distinct word of its window, then those near it with their distances."""
    keys = hashes_of(uses.folded)[uses.near(REACH)] * (uses.near(REACH) > 0)
    bag = np.sort(keys)
    bag[:, 1:][bag[:, 1:] == bag[:, :-1]] = ABSENT
    words, steps = lexicon.keys[uses.word, None], np.array([step for step in range(-PLACED, PLACED + 1) if step])
    placed = np.column_stack([(keys * (uses.distances == step)).max(1, initial=0) for step in steps])
    return np.hstack([evidence_keys(words, bag, np.array([ANYWHERE])), evidence_keys(words, placed, steps)])


def strongest(weights: np.ndarray) -> np.ndarray:
    """A decision list: of each use's rows of weights, the one with the highest weight."""
    return weights[np.arange(len(weights)), weights.max(2).argmax(1)]


class Decider:
    def __init__(self, method: str, lexicon: Lexicon, arrays: Mapping[str, np.ndarray]) -> None:
        self._method, self._lexicon, self._priors = method, lexicon, arrays["priors"]
        self._weights = Weights(arrays["keys"], arrays["values"])
        self._phrases: dict[tuple[int, int], dict[tuple[object, ...], int]] = {}
        for phrase, (word, sense) in zip(arrays["phrases"].tolist(), arrays["phrase_senses"].tolist(), strict=True):
            before, _, after = map(str.split, f" {phrase} ".partition(f" {spelling_of(lexicon.words[word])} "))
            self._phrases.setdefault((len(before), len(after)), {})[word, *before, *after] = sense

    def decide(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        weights = self._weights.of(evidence_in(uses, self._lexicon))
        scores = strongest(weights) if self._method == "yarowsky" else weights.sum(1)
        senses, confidence = self._lexicon.best(uses.word, scores + self._priors[uses.word])
        folded = np.array(uses.folded, object)
        for before, after in sorted(self._phrases, key=sum):  # The longest phrase has the last word.
            around = np.hstack([uses.window[:, :REACH][:, -before or REACH :], uses.window[:, REACH + 1 :][:, :after]])
            sense_of = self._phrases[before, after]
            found = np.array([sense_of.get(key, -1) for key in zip(uses.word.tolist(), *folded[around.T], strict=True)])
            senses, confidence = np.where(found < 0, senses, found), np.where(found < 0, confidence, 1)
        return senses, confidence
