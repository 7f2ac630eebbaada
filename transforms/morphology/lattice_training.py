"""Fitting the lattice's weights to a treebank."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from transforms.arrays import offsets_of
from transforms.morphology.analysers import Analyser
from transforms.morphology.evidence import BOUNDARY, neighbour_cues, word_evidence
from transforms.morphology.lattice import Lattice
from transforms.morphology.lattice_weights import LatticeWeights, cue_rows
from transforms.morphology.lexicon import Candidate, Entry, Lexicon, entry_of
from transforms.morphology.reading import NO_READING, Reading, Sentence, Word, nearest

FOLDS = 8
ITERATIONS = 60
FACT_PENALTY, PAIR_PENALTY = 1.0, 3.0
CUES_KEPT, LEAST_CUE_COUNT = 400, 8


@dataclass(frozen=True)
class Examples:
    """A treebank as a lattice. A node is `right` when no other of its token is nearer to the treebank's reading."""

    lattice: Lattice
    right: np.ndarray
    readings: list[Reading]
    facts: list[list[str]]
    cues: list[list[str]]


def count_entries(sentences: Sequence[Sentence], analyser: Analyser) -> Counter[Entry]:
    entries = Counter[Entry]()
    for word, count in Counter(word for sentence in sentences for word in sentence).items():
        entries[entry_of(word, analyser.analyses(word.form))] += count
    return entries


def examples_of(sentences: Sequence[Sentence], analyser: Analyser, with_lexicon: bool = True) -> Examples:
    """A sentence gets its candidates from a lexicon that has not seen it, so that it looks as new text will."""
    fold_of = [number * FOLDS // len(sentences) for number in range(len(sentences))]
    folds = [[s for s, at in zip(sentences, fold_of, strict=True) if at == fold] for fold in range(FOLDS)]
    entries = [count_entries(fold, analyser) if with_lexicon else Counter[Entry]() for fold in folds]
    everything = sum(entries, Counter[Entry]())
    readings: list[Reading] = []
    facts, cues, word, right, offsets = [], [], [], [], [0]
    for fold, own in zip(folds, entries, strict=True):
        lexicon = Lexicon(everything - own)
        numbers: dict[str, int] = {}
        flags: dict[Word, list[bool]] = {}
        for token in (token for sentence in fold for token in sentence):
            if token.form not in numbers:
                numbers[token.form] = len(offsets) - 1
                analyses = analyser.analyses(token.form)
                for candidate in lexicon.candidates(token.form, analyses) or [Candidate(NO_READING)]:
                    readings.append(candidate.reading)
                    facts.append(word_evidence(token.form, candidate, analyses, lexicon))
                    cues.append(neighbour_cues(token.form, candidate.reading))
                offsets.append(len(readings))
            word.append(numbers[token.form])
            if token not in flags:
                choices = readings[offsets[word[-1]] : offsets[word[-1] + 1]]
                best = nearest(choices, token.reading)
                flags[token] = [number in best for number in range(len(choices))]
            right += flags[token]
    lattice = Lattice.of(offsets_of([len(sentence) for sentence in sentences]), np.array(word), np.array(offsets))
    return Examples(lattice, np.array(right), readings, facts, cues)


def fit(examples: Examples) -> LatticeWeights:
    """Maximises the likelihood of the paths through right nodes, less a squared penalty."""
    lattice, right = examples.lattice, examples.lattice.select(examples.right)
    cue_numbers = _common_cues(examples)
    cues = cue_rows(examples.cues, cue_numbers)
    numbers: dict[str, int] = {}
    columns = [numbers.setdefault(fact, len(numbers)) for facts in examples.facts for fact in facts]
    facts = csr_array((np.ones(len(columns)), columns, offsets_of([len(facts) for facts in examples.facts])))
    shape = len(cue_numbers), len(cue_numbers)
    penalty = np.repeat([FACT_PENALTY, PAIR_PENALTY], [len(numbers), shape[0] * shape[1]])

    def expected(paths: Lattice, scores: np.ndarray, pairs: np.ndarray) -> tuple[float, np.ndarray]:
        pair_counts = np.zeros(shape)
        probabilities, log_total = paths.probabilities(scores, cues, pairs, pair_counts)
        fact_counts = np.bincount(paths.candidate, probabilities, len(cues)) @ facts
        return log_total, np.concatenate([fact_counts, pair_counts.ravel()])

    # Most weights meet no contested word and stay zero, so the optimiser is spared them. Scaling the others by how
    # often they are met makes it converge in far fewer steps.
    blank = np.zeros(len(cues)), np.zeros(shape)
    met, met_when_right = expected(lattice, *blank)[1], expected(right, *blank)[1]
    free = np.flatnonzero(np.abs(met - met_when_right) > 1e-9)
    scale = (penalty + 0.1 * np.minimum(met, met_when_right))[free] ** -0.5
    weights = np.zeros(len(penalty))

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights[free] = scaled * scale
        scores, pairs = facts @ weights[: len(numbers)], weights[len(numbers) :].reshape(shape)
        (of_all, in_all), (of_right, in_right) = expected(lattice, scores, pairs), expected(right, scores, pairs)
        return of_all - of_right + penalty @ weights**2 / 2, (in_all - in_right + penalty * weights)[free] * scale

    if len(free):
        found = minimize(loss, np.zeros(len(free)), jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS})
        weights[free] = found.x * scale
    kept = {fact: round(weight, 4) for fact, weight in zip(numbers, weights.tolist(), strict=False) if weight}
    return LatticeWeights(kept, cue_numbers, weights[len(numbers) :].reshape(shape))


def _common_cues(examples: Examples) -> dict[str, int]:
    counts = Counter(cue for number in examples.lattice.candidate[examples.right] for cue in examples.cues[number])
    common = [
        cue for cue, count in counts.most_common(CUES_KEPT) if count >= LEAST_CUE_COUNT or not cue.startswith("lemma")
    ]
    return {cue: number for number, cue in enumerate([BOUNDARY, *common])}
