"""Picking each word's reading: the lattice weighs them all, and the ranker has a say in the close calls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from transforms.arrays import offsets_of
from transforms.morphology.analysers import Analyser
from transforms.morphology.evidence import neighbour_cues, word_evidence
from transforms.morphology.lattice import Lattice
from transforms.morphology.lattice_weights import LatticeWeights, cue_rows
from transforms.morphology.lexicon import Candidate, Lexicon
from transforms.morphology.ranker import Ranker, preference
from transforms.morphology.reading import NO_READING, Analysis, Reading, tag_set
from transforms.text.columns import label_column
from transforms.text.tokens import Tokens

MOST_CANDIDATES = 24
CLOSE = 0.15  # A runner-up at least this probable, beside the leader, is shown to the ranker.
CONTEXT = 6  # Words on either side.


class Choices(NamedTuple):
    """One word's candidates, made ready for the lattice."""

    candidates: list[Candidate]
    scores: np.ndarray
    cues: np.ndarray


@dataclass(frozen=True)
class Picks:
    """Token `t` has the reading of `candidates[chosen[t]]`."""

    candidates: list[Candidate]
    chosen: np.ndarray

    def each(self) -> list[Candidate]:
        return [self.candidates[number] for number in self.chosen.tolist()]


class Disambiguator:
    def __init__(
        self,
        analyser: Analyser,
        lexicon: Lexicon,
        weights: LatticeWeights,
        ranker: Ranker | None = None,
        ranker_weight: float = 0.0,
    ) -> None:
        self.analyser = analyser
        self.lexicon = lexicon
        self.weights = weights
        self.ranker = ranker
        self.ranker_weight = ranker_weight
        self.choices_of = lru_cache(maxsize=100_000)(self._choices_of)

    def annotate(self, tokens: Tokens, columns: Mapping[str, pa.Array]) -> dict[str, pa.Array]:
        picks = self.pick_tokens(tokens)
        used = np.flatnonzero(np.bincount(picks.chosen))
        readings = [picks.candidates[number].reading for number in used.tolist()]
        annotations = {}
        for field, name in enumerate(Reading._fields):
            labels: dict[str, int] = {}
            codes = np.full(len(picks.candidates), -1, np.int32)
            codes[used] = [labels.setdefault(r[field], len(labels)) if r.pos else -1 for r in readings]
            annotations[name] = label_column(codes[picks.chosen], list(labels))
        return annotations

    def pick_tokens(self, tokens: Tokens) -> Picks:
        return self.pick(list(map(self.choices_of, tokens.words)), tokens.word, tokens.sentences)

    def pick(self, words: Sequence[Choices], word: np.ndarray, sentences: np.ndarray) -> Picks:
        """Token `t` has the choices `words[word[t]]`."""
        if not len(word):
            return Picks([], np.zeros(0, np.int64))
        candidates, scores, cues = zip(*words, strict=True)
        lattice = Lattice.of(sentences, word, offsets_of(list(map(len, candidates))))
        probabilities, _ = lattice.probabilities(np.concatenate(scores), np.concatenate(cues), self.weights.pairs)
        everything = list(chain.from_iterable(candidates))
        best = lattice.best(probabilities)
        if self.ranker and self.ranker_weight:
            best = self._reconsider(self.ranker, lattice, probabilities, best, everything)
        return Picks(everything, lattice.candidate[best])

    def choices_among(self, form: str, analyses: Sequence[Analysis]) -> Choices:
        """Only these analyses, such as those that a constraint grammar has left."""
        candidates = self.lexicon.candidates(form, analyses)
        return self._choices(form, analyses, [candidate for candidate in candidates if candidate.source is not None])

    def candidates_of(self, form: str) -> list[Candidate]:
        """In an order that owes nothing to the lattice."""
        return self.lexicon.candidates(form, self.analyser.analyses(form)) or [Candidate(NO_READING)]

    def _choices_of(self, form: str) -> Choices:
        return self._choices(form, self.analyser.analyses(form), self.candidates_of(form))

    def _choices(self, form: str, analyses: Sequence[Analysis], candidates: list[Candidate]) -> Choices:
        candidates = candidates or [Candidate(NO_READING)]
        scores = np.zeros(len(candidates))
        if len(candidates) > 1:
            scores[:] = [self.weights.score(word_evidence(form, c, analyses, self.lexicon)) for c in candidates]
            kept = np.argsort(-scores, kind="stable")[:MOST_CANDIDATES]
            candidates, scores = [candidates[number] for number in kept], scores[kept]
        cues = [neighbour_cues(form, candidate.reading) for candidate in candidates]
        return Choices(candidates, scores, cue_rows(cues, self.weights.cue_numbers))

    def _reconsider(
        self, ranker: Ranker, lattice: Lattice, probabilities: np.ndarray, best: np.ndarray, candidates: list[Candidate]
    ) -> np.ndarray:
        """The ranker reads each close call both ways, with the leaders of the words around it."""
        numbers: dict[frozenset[str], int] = {}
        kinds = np.array([numbers.setdefault(tag_set(c.reading), len(numbers)) for c in candidates])[lattice.candidate]
        others = np.where(kinds == np.repeat(kinds[best], np.diff(lattice.nodes)), 0, probabilities)
        second = lattice.best(others)
        close = np.flatnonzero(others[second] >= CLOSE * probabilities[best])
        sentence = np.searchsorted(lattice.sentences, close, "right")
        starts = np.maximum(lattice.sentences[sentence - 1], close - CONTEXT)
        ends = np.minimum(lattice.sentences[sentence], close + CONTEXT + 1)
        places = starts[:, None] + np.arange(2 * CONTEXT + 1)
        leaders = np.where(places < ends[:, None], kinds[best].take(places, mode="clip"), -1)
        rivals = np.where(places == close[:, None], kinds[second[close], None], leaders)
        encodings = ranker.encode(np.concatenate([rivals, leaders]), list(numbers))
        ranker_odds = preference(ranker.weights["head"], *np.split(encodings, 2))
        odds = np.log(probabilities[second[close]] / probabilities[best[close]])
        overturned = close[odds + self.ranker_weight * ranker_odds > 0]
        best = best.copy()
        best[overturned] = second[overturned]
        return best
