"""Methods 0 to 3 of the Māori paper, which judge a landscape word by the other landscape words near it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from schemas.errors import UsageError
from transforms.ingest.tables.rows import tidy_rows
from transforms.senses.lexicon import Lexicon, spelling_of
from transforms.senses.targets import Found, Targets
from transforms.senses.uses import REACH, Uses
from transforms.text.characters import Words
from transforms.text.decoding import read_text
from transforms.text.folding import fold
from transforms.text.tokens import Tokens

MAORI = Path(__file__).parents[1] / "languages" / "mi"
TERMS, PARTICLES = MAORI / "geographic-terms.tsv", MAORI / "definitive-particles.txt"
WINDOW = 10
TOP_LIKELIHOOD = 7
# What each method tries. The first is what the paper found best for most words, and serves where there are no labels.
THRESHOLDS = {
    "all-geographic": np.zeros(1),
    "count": np.arange(1.0, 6.0),
    "particle": np.arange(1.0, 6.0),
    "weighted": np.arange(1, 51) / 50,
}
_ROUNDING = 1e-9


def read_terms(files: Iterable[Path]) -> dict[str, int]:
    """Each term's likelihood of naming a feature, from 1 (never) to 7 (always)."""
    terms: dict[str, int] = {}
    for file in files:
        for place, row in tidy_rows(file, ["term", "weight"]):
            if not spelling_of(row["term"]) or not re.fullmatch(r"(?i)[1-7]([.,]0*)?(e[+]?0+)?", row["weight"]):
                raise UsageError(f"{place}: expected a term and a whole weight from 1 to 7")
            terms[row["term"]] = max(int(row["weight"][0]), terms.get(row["term"], 0))
    if not terms:
        raise UsageError("the list of terms is empty")
    return terms


def given(terms: Mapping[str, int], particles: Path) -> dict[str, np.ndarray]:
    """What the rules need beside thresholds. Terms that differ only in vowel length take the higher likelihood."""
    likelihoods = {spelling_of(term): terms[term] for term in sorted(terms, key=terms.__getitem__)}
    return {
        "terms": np.array(list(likelihoods), np.str_),
        "likelihoods": np.array(list(likelihoods.values())),
        "particles": np.array(sorted(set(fold(read_text(particles)).split())), np.str_),
    }


class Rule:
    def __init__(self, method: str, arrays: Mapping[str, np.ndarray]) -> None:
        self._method, self._likelihoods = method, arrays["likelihoods"]
        self._particles = set(arrays["particles"].tolist())
        self._terms = Targets({term: number for number, term in enumerate(arrays["terms"].tolist())})

    def scores(self, uses: Uses) -> np.ndarray:
        use, place, term, distance = terms_near(uses, self._terms)
        values = np.ones(len(use))
        if self._method == "particle":
            is_particle = np.array([key in self._particles for key in uses.folded])
            values *= is_particle[uses.window[use, place - 1]] & (place > 0)
        elif self._method == "weighted":
            values = self._likelihoods[term] / TOP_LIKELIHOOD / distance
        return np.bincount(use, values, len(uses)) + _ROUNDING


def terms_near(uses: Uses, terms: Targets) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each term within ten words of a use: the use, its place in the window, the term, and its distance in words."""
    window = uses.window.copy()
    window[:, REACH] = 0
    word, bounds = window.ravel(), np.arange(len(uses) + 1) * window.shape[1]
    found: Found = terms.find(Tokens(Words(uses.forms), word, word, word, bounds, bounds))
    distances = abs(uses.distances.ravel())
    distance = np.minimum(distances[found.first], distances[found.first + found.length - 1])
    near = (distance > 0) & (distance <= WINDOW)
    use, place = np.divmod(found.first[near], window.shape[1])
    return use, place, found.word[near], distance[near]


def fit(
    method: str, lexicon: Lexicon, given: Mapping[str, np.ndarray], uses: Uses, senses: np.ndarray
) -> dict[str, np.ndarray]:
    """Each word gets the threshold with the best F1 on its labelled uses, if it has any. Sense 0 is geographic."""
    scores, choices = Rule(method, given).scores(uses), THRESHOLDS[method]
    likelihood = dict(zip(given["terms"].tolist(), given["likelihoods"].tolist(), strict=True))
    thresholds, confidences = [], []
    for number, word in enumerate(lexicon.words):
        own = uses.word == number
        geographic, called = senses[own] == 0, scores[own] >= choices[:, None]
        best = np.argmax((called & geographic).sum(1) / np.maximum(called.sum(1) + geographic.sum(), 1))
        prior = likelihood.get(spelling_of(word), 4) / (TOP_LIKELIHOOD + 1)
        yes, no = geographic[called[best]], ~geographic[~called[best]]
        thresholds.append(choices[best])
        confidences.append([(yes.sum() + 2 * prior) / (len(yes) + 2), (no.sum() + 2 - 2 * prior) / (len(no) + 2)])
    return {**given, "thresholds": np.array(thresholds), "confidences": np.array(confidences, np.float32)}


class Decider:
    def __init__(self, method: str, lexicon: Lexicon, arrays: Mapping[str, np.ndarray]) -> None:
        self._rule, self._thresholds, self._confidences = (
            Rule(method, arrays),
            arrays["thresholds"],
            arrays["confidences"],
        )

    def decide(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        senses = (self._rule.scores(uses) < self._thresholds[uses.word]).astype(np.int64)
        return senses, self._confidences[uses.word, senses]
