"""Training a CRF with CRFsuite, and taking its weights out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from sklearn_crfsuite import CRF

from transforms.tagging.crf import WEIGHT, CrfWeights, feature_hashes
from transforms.text.characters import hashes_of


class Crfsuite:
    """CRFsuite gives its weights back as a text dump, which mangles some names, so it sees only numbers."""

    def __init__(
        self, features: Iterable[list[dict[str, float]]], tags: Sequence[Sequence[str]], **settings: Any
    ) -> None:
        self._number_of: dict[str, str] = defaultdict(lambda: str(len(self._number_of)))
        self._tags = list(dict.fromkeys(tag for sentence in tags for tag in sentence))
        code_of = {tag: str(code) for code, tag in enumerate(self._tags)}
        self._crf = CRF(all_possible_transitions=True, **settings)
        self._crf.fit(map(self._numbered, features), ([code_of[tag] for tag in sentence] for sentence in tags))

    def predict(self, features: list[dict[str, float]]) -> list[str]:
        return [self._tags[int(code)] for code in self._crf.predict_single(self._numbered(features))]

    def weights(self, templates: Sequence[str]) -> tuple[CrfWeights, list[str]]:
        """The weights, and the feature that each of their states belongs to."""
        transitions = np.zeros((len(self._tags), len(self._tags)), np.float32)
        for (before, after), weight in self._crf.transition_features_.items():
            transitions[int(before), int(after)] = weight
        names = list(self._number_of)
        by_template = defaultdict(list)
        for (number, tag), weight in self._crf.state_features_.items():
            by_template[names[int(number)].partition("\t")[0]].append((names[int(number)], int(tag), weight))
        features, records = [], []
        for template, rows in by_template.items():
            columns = zip(*(feature.split("\t")[1:] for feature, _, _ in rows), strict=True)
            hashes = feature_hashes(templates.index(template), [hashes_of(column) for column in columns])
            records += [(hashed, tag, weight) for hashed, (_, tag, weight) in zip(hashes.tolist(), rows, strict=True)]
            features += [feature for feature, _, _ in rows]
        states = np.array(records, WEIGHT)
        order = np.lexsort((states["tag"], states["hash"]))
        weights = CrfWeights(np.array(self._tags), np.array(templates), transitions, states[order])
        return weights, [features[place] for place in order.tolist()]

    def _numbered(self, sentence: list[dict[str, float]]) -> list[dict[str, float]]:
        return [dict(zip(map(self._number_of.__getitem__, token), token.values(), strict=True)) for token in sentence]
