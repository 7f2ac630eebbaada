"""Scoring sense models, word by word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from schemas.errors import UsageError
from transforms.learning.scoring import LabelScores
from transforms.senses.labelled import Example, read_labelled, senses_of, uses_of
from transforms.senses.lexicon import GEOGRAPHIC, Lexicon
from transforms.senses.methods import DICTIONARY, METHODS
from transforms.senses.model import SenseModel
from transforms.senses.training import lexicon_for

_MEANS = ("accuracy", "most_frequent_sense", "macro_f1", "precision", "recall", "f1")


@dataclass(frozen=True)
class SenseScores:
    """`precision`, `recall` and `f1` are those of the geographic sense, for words that have one."""

    method: str
    word: np.ndarray
    gold: np.ndarray
    predicted: np.ndarray
    confidence: np.ndarray
    skipped: int = 0

    def by_word(self) -> dict[str, dict[str, float]]:
        words = {}
        for word in dict.fromkeys(sorted(self.word.tolist())):
            gold, predicted = self.gold[self.word == word], self.predicted[self.word == word]
            scores = LabelScores.of(gold.tolist(), predicted.tolist())
            senses = {sense: matches for sense, matches in scores.per_label.items() if matches.expected}
            words[word] = {
                "uses": len(gold),
                "accuracy": scores.accuracy,
                "most_frequent_sense": max(matches.expected for matches in senses.values()) / len(gold),
                "macro_f1": float(np.mean([matches.f1 for matches in senses.values()])),
                **{name: getattr(senses[GEOGRAPHIC], name) for name in _MEANS[3:] if GEOGRAPHIC in senses},
            }
        return words

    def as_json(self) -> dict[str, Any]:
        words = self.by_word()
        columns = {name: [scores[name] for scores in words.values() if name in scores] for name in _MEANS}
        return {
            "method": self.method,
            "uses": len(self.gold),
            "skipped": self.skipped,
            "accuracy": float((self.gold == self.predicted).mean()),
            "mean_confidence": float(self.confidence.mean()),
            "mean": {name: float(np.mean(values)) for name, values in columns.items() if values},
            "words": words,
        }

    def as_text(self) -> str:
        scores = self.as_json()
        rows = [{"word": word, **own} for word, own in [*scores["words"].items(), ("mean", scores["mean"])]]
        lines = [
            tabulate(rows, "keys", floatfmt=".3f"),
            f"\nMethod {self.method}: accuracy {scores['accuracy']:.3f} over {scores['uses']:,} uses, "
            f"with a mean confidence of {scores['mean_confidence']:.3f}.",
        ]
        if "f1" in scores["mean"]:
            lines.append("Precision, recall and f1 are those of the geographic sense.")
        if self.skipped:
            lines.append(f"Left out: {self.skipped:,} uses of words that the model does not know.")
        return "\n".join(lines)

    def plot(self, folder: Path) -> None:
        from transforms.learning.plots import plot_bars, plot_confusion

        words = self.by_word()
        series = {name.replace("_", " "): [own[name] for own in words.values()] for name in _MEANS[:2]}
        plot_bars(folder / "senses.png", f"Word senses: {self.method}", "Share of uses", list(words), series)
        plot_confusion(LabelScores.of(self.gold.tolist(), self.predicted.tolist()), folder / "confusion.png")


def score(model: SenseModel, file: Path, folds: int | None, taggers: Sequence[Path] = ()) -> SenseScores:
    examples = read_labelled([file])
    if folds is not None:
        if model.method in DICTIONARY:
            raise UsageError(f"the method {model.method} learns from no labels, so --folds does not apply")
        return cross_validate(model.method, model.arrays, examples, folds, taggers)[0]
    known = [example for example in examples if model.lexicon.number_of(example.word) >= 0]
    if not known:
        raise UsageError(f"the model knows none of the words in {file}")
    codes, confidence = model.decide(uses_of(known, model.lexicon, taggers))
    return _scores(model.method, model.lexicon, known, np.array(model.labels)[codes], confidence, len(examples))


def cross_validate(
    method: str,
    given: Mapping[str, np.ndarray],
    examples: Sequence[Example],
    folds: int,
    taggers: Sequence[Path] = (),
    extra: Sequence[Example] = (),
) -> tuple[SenseScores, list[SenseModel]]:
    """Folds hold each word and sense evenly. `extra` examples join the training side of every fold."""
    if not 2 <= folds <= len(examples):
        raise UsageError(f"--folds must be from 2 to the number of labelled uses, {len(examples)}")
    everything = [*examples, *extra]
    lexicon = lexicon_for(method, everything)
    uses, senses = uses_of(everything, lexicon, taggers), senses_of(everything, lexicon)
    scored = len(examples)
    order = np.lexsort((np.random.default_rng(0).random(scored), senses[:scored], uses.word[:scored]))
    fold_of = np.concatenate([np.argsort(order) % folds, np.full(len(extra), -1)])
    codes, confidence, models = np.zeros(scored, np.int64), np.zeros(scored), []
    for fold in range(folds):
        inside, outside = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        arrays = METHODS[method].trainer.fit(method, lexicon, given, uses.select(inside), senses[inside])
        models.append(SenseModel(method, lexicon, arrays, None))
        codes[outside], confidence[outside] = models[-1].decide(uses.select(outside))
    return _scores(method, lexicon, examples, np.array(models[0].labels)[codes], confidence, scored), models


def _scores(
    method: str, lexicon: Lexicon, examples: Sequence[Example], predicted: np.ndarray, confidence: np.ndarray, read: int
) -> SenseScores:
    words = np.array([lexicon.words[lexicon.number_of(example.word)] for example in examples])
    gold = np.array([example.sense for example in examples])
    return SenseScores(method, words, gold, predicted, confidence, read - len(examples))
