"""Scoring a disambiguator on a treebank."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from transforms.morphology.accuracy import Accuracy, accuracy, percent_table
from transforms.morphology.comparisons import KINDS, Alternatives
from transforms.morphology.disambiguator import Disambiguator
from transforms.morphology.ranker import Ranker
from transforms.morphology.reading import Reading, Sentence, nearest
from transforms.text.tokens import Tokens

COMPARISONS, LINE_UPS, LINE_UP_SIZE = 1000, 200, 20
_ROWS = ("model", "baseline", "best_candidate", "known_words", "unknown_words", "ambiguous_words")


@dataclass(frozen=True)
class Scores:
    words: int
    without_reading: int
    accuracy: dict[str, Accuracy]
    comparisons: dict[str, float]  # The ranker's accuracy for each kind of pair.
    top_k: list[float]  # How often gold is among the first 1, 2, ... of a line-up.

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def as_text(self) -> str:
        parts = [f"{self.words:,} words, {self.without_reading:,} of them with no reading"]
        parts.append(percent_table("Accuracy, %", self.accuracy))
        if self.comparisons:
            parts.append(percent_table("Pairs ranked rightly, %", {"ranker": self.comparisons}))
        if self.top_k:
            tops = {f"top {k}": self.top_k[k - 1] for k in (1, 2, 3, 5, 10)}
            parts.append(percent_table(f"Gold among {LINE_UP_SIZE} readings, %", {"ranker": tops}))
        return "\n\n".join(parts)


def score(trials: Iterable[tuple[Disambiguator, Sequence[Sentence]]]) -> Scores:
    """Each model is scored on its own sentences, and the results are pooled."""
    rows: dict[str, list[tuple[Reading, Reading]]] = {name: [] for name in _ROWS}
    comparisons, curves = defaultdict(list), []
    random = np.random.default_rng(0)
    for model, sentences in trials:
        words = [word for sentence in sentences for word in sentence]
        picks = model.pick_tokens(Tokens.of_sentences([[word.form for word in sentence] for sentence in sentences]))
        choices = [[candidate.reading for candidate in model.candidates_of(word.form)] for word in words]
        for (form, gold), picked, readings in zip(words, picks.each(), choices, strict=True):
            known = "known_words" if form.lower() in model.lexicon.readings_of else "unknown_words"
            for row in ("model", known, "ambiguous_words")[: 3 if len(readings) > 1 else 2]:
                rows[row].append((picked.reading, gold))
            rows["baseline"].append((model.lexicon.most_frequent(form, readings), gold))
            rows["best_candidate"].append((readings[nearest(readings, gold)[0]], gold))
        if model.ranker:
            alternatives = Alternatives.of(sentences, choices, strict=True)
            for kind, pairs in alternatives.comparisons(COMPARISONS, random).items():
                comparisons[kind].append(model.ranker.accuracy(pairs))
            if curve := top_k(model.ranker, alternatives, LINE_UPS, random):
                curves.append(curve)
    return Scores(
        len(rows["model"]),
        sum(not picked.pos for picked, _ in rows["model"]),
        {name: accuracy(pairs) for name, pairs in rows.items()},
        {kind: float(np.mean(comparisons[kind])) for kind in KINDS if kind in comparisons},
        np.mean(curves, axis=0).tolist() if curves else [],
    )


def top_k(ranker: Ranker, alternatives: Alternatives, trials: int, random: np.random.Generator) -> list[float]:
    """A tie with a wrong reading counts against gold."""
    strengths = map(ranker.strengths, alternatives.line_ups(trials, LINE_UP_SIZE, random))
    places = [np.sum(values[1:] >= values[0]) for values in strengths]
    return (np.bincount(places, minlength=LINE_UP_SIZE).cumsum() / len(places)).tolist() if places else []
