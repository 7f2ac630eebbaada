"""The default method: a linear model over the words around a use, their positions, and their vectors.

Words with the same senses form a family, which shares weights; each word adds weights of its own. A model trained
with taggers holds a second set of weights, used when their tags are at hand.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from transforms.learning.weights import Weights, joined
from transforms.senses.embedding import Embedding
from transforms.senses.lexicon import Lexicon
from transforms.senses.uses import REACH, Uses
from transforms.text.characters import hashes_of
from transforms.text.folding import fold
from transforms.text.word_cache import WordCache

# A stored model's weights mean nothing without these features: new ones make a new method.
_BAG = np.array([place for place in range(2 * REACH + 1) if place != REACH])
BAG_SIZE = len(_BAG)  # The last columns of the features.
_NEARNESS = (abs(_BAG - REACH) ** -0.3).astype(np.float32)
_PLACED_SCALE = 0.45


@dataclass(frozen=True)
class Features:
    keys: np.ndarray
    scales: np.ndarray
    vectors: np.ndarray


class FeatureMaker:
    """Needs an embedding's arrays, and `word_keys` with their `word_rarity` (0 to 1) from the training uses."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._embedding = Embedding(arrays)
        self._commonness = Weights(arrays["word_keys"], 1 - arrays["word_rarity"][:, None])
        self._describe = WordCache(self._describe_forms)

    def __call__(self, uses: Uses, tags: list[str]) -> Features:
        keys, words, shapes, written, rows, rarities = np.ascontiguousarray(self._describe(uses.forms).T)
        key = {step: keys[uses.window[:, REACH + step]] for step in range(-2, 3)}
        shape = {step: shapes[uses.window[:, REACH + step]] for step in range(-1, 3)}
        templates = {
            "bias": (1.5, np.ones(len(uses), np.uint64)),
            "hyphens": (1.0, uses.joined + np.uint64(1)),
            "written": (0.7, written[uses.window[:, REACH]]),
            "-1": (1.0, key[-1]),
            "+1": (1.0, key[1]),
            "-2": (0.6, key[-2]),
            "+2": (0.6, key[2]),
            "-2 -1": (0.6, joined(key[-2], key[-1])),
            "+1 +2": (0.6, joined(key[1], key[2])),
            "-1 +1": (0.5, joined(key[-1], key[1])),
            "shape -1 0": (0.7, joined(shape[-1], shape[0])),
            "shape 0 +1": (0.7, joined(shape[0], shape[1])),
            "+1 shape +2": (0.5, joined(key[1], shape[2])),
        }
        for name in tags:
            codes, labels = uses.tags[name]
            templates[name] = (1.0, hashes_of([*labels, ""])[codes])
        placed = joined(hashes_of(list(templates)), np.column_stack([values for _, values in templates.values()]))
        placed_scales = np.array([scale * _PLACED_SCALE for scale, _ in templates.values()], np.float32)
        bag = uses.window[:, _BAG]
        bag_scales = (rarities.astype(np.float32) / 1000).take(bag) * _NEARNESS
        bag_scales /= np.maximum(np.sqrt(np.einsum("ij,ij->i", bag_scales, bag_scales)), 0.5)[:, None]
        return Features(
            np.hstack([placed, words.take(bag)]),
            np.hstack([np.broadcast_to(placed_scales, placed.shape), bag_scales]),
            self._embedding.of_uses(uses, rows),
        )

    def _describe_forms(self, forms: list[str]) -> np.ndarray:
        keys = hashes_of([fold(form) for form in forms])
        is_word = np.array([form[:1].isalpha() for form in forms])
        rarity = np.round(1000 * (1 - self._commonness.of(keys)[:, 0])) * is_word
        columns = [keys, keys * is_word, hashes_of([_shape(form) for form in forms]), hashes_of(forms)]
        return np.column_stack([*columns, self._embedding.rows_of(keys).astype(np.uint64), rarity.astype(np.uint64)])


def _shape(form: str) -> str:
    first = form[:1]
    return "A" if first.isupper() else "a" if first.isalpha() else "9" if first.isdigit() else "." if first else ""


def family_keys(lexicon: Lexicon) -> np.ndarray:
    return hashes_of(["\t" + "\t".join(senses) for senses in lexicon.senses])


class Decider:
    def __init__(self, method: str, lexicon: Lexicon, arrays: Mapping[str, np.ndarray]) -> None:
        self._lexicon, self._families = lexicon, family_keys(lexicon)
        self._features = FeatureMaker(arrays)
        self._tags: list[str] = arrays["tags"].tolist()
        self._weights = {
            name: (
                Weights(arrays[f"{name}_keys"], arrays[f"{name}_values"].astype(np.float32)),
                arrays[f"{name}_dense"],
            )
            for name in (["plain", "tagged"] if self._tags else ["plain"])
        }

    def decide(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        tags = self._tags if set(self._tags) <= uses.tags.keys() else []
        features = self._features(uses, tags)
        weights, dense = self._weights["tagged" if tags else "plain"]
        scores = weights.totals(features.keys, features.scales, self._lexicon.keys[uses.word])
        scores += weights.totals(features.keys, features.scales, self._families[uses.word])
        for word in np.unique(uses.word):
            rows = np.flatnonzero(uses.word == word)  # Not `@`, whose rounding depends on the size of the batch.
            scores[rows] += np.einsum("ud,sd->us", features.vectors[rows], dense[word])
        return self._lexicon.best(uses.word, scores)
