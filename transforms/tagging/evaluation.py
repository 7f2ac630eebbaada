"""Scoring a tagger: on a file, by cross-validation, and as its training data grows."""

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from schemas.errors import UsageError
from transforms.learning.scoring import LabelScores, Matches, matches_by_label, matches_table, percent, table
from transforms.tagging import iob
from transforms.tagging.labelled import Sentence, tags_of, tokens_of
from transforms.tagging.tagger import Tagger

Fit = Callable[[Sequence[Sentence]], Tagger]
_CURVE_SHARES = (0.05, 0.1, 0.2, 0.4, 0.7, 1.0)


@dataclass(frozen=True)
class Tagged:
    """Labelled sentences, with the tag that each token was given and whether training had shown its form."""

    kind: str
    sentences: Sequence[Sentence]
    given: Sequence[str]
    known: Sequence[bool]

    @classmethod
    def by(cls, tagger: Tagger, words: Collection[str], sentences: Sequence[Sentence]) -> "Tagged":
        tokens = tokens_of(sentences)
        return cls(tagger.kind, sentences, tagger.labels(tokens), [form in words for form in tokens.forms()])

    def names(self) -> dict[str, Matches]:
        """By type, then `all`. A name is right only if both its ends and its type are."""
        expected = set(iob.spans_of(tags_of(self.sentences)))  # In IOB2, no name runs on into the next sentence.
        given = set(iob.spans_of(self.given))
        by_type = matches_by_label(*([name[2] for name in names] for names in (expected, given, expected & given)))
        return {**by_type, "all": Matches(len(expected), len(given), len(expected & given))}

    def summary(self) -> dict[str, Any]:
        right = [tag == given for tag, given in zip(tags_of(self.sentences), self.given, strict=True)]
        summary: dict[str, Any] = {"sentences": len(self.sentences), "tokens": len(right), "accuracy": fmean(right)}
        for name, wanted in (("known", True), ("unknown", False)):
            chosen = [is_right for is_right, known in zip(right, self.known, strict=True) if known == wanted]
            summary |= {f"{name}_tokens": len(chosen), f"{name}_accuracy": fmean(chosen) if chosen else None}
        return summary | ({"entity_f1": self.names()["all"].f1} if self.kind == "ner" else {})

    @property
    def score(self) -> float:
        return self.summary()[_measure(self.kind)]


@dataclass(frozen=True)
class Report:
    tagged: Tagged
    folds: Sequence[Tagged] = ()
    curve: dict[int, Tagged] = field(default_factory=dict)  # By the number of training tokens.

    @property
    def _labels(self) -> LabelScores:
        return LabelScores.of(tags_of(self.tagged.sentences), self.tagged.given)

    def as_json(self) -> dict[str, Any]:
        result = {"kind": self.tagged.kind, **self.tagged.summary(), **self._labels.as_json()}
        if self.tagged.kind == "ner":
            result["entities"] = {name: matches.as_json() for name, matches in self.tagged.names().items()}
        if self.folds:
            result["folds"] = [fold.summary() for fold in self.folds]
        if self.curve:
            result["curve"] = [{"training_tokens": size, **tagged.summary()} for size, tagged in self.curve.items()]
        return result

    def as_text(self) -> str:
        summary = self.tagged.summary()
        groups = [(name, f"{name}_".removeprefix("all_")) for name in ("all", "known", "unknown")]
        rows = [(name, summary[f"{key}tokens"], percent(summary[f"{key}accuracy"])) for name, key in groups]
        sections = [table(["words", "tokens", "accuracy"], rows)]
        if self.tagged.kind == "ner":
            sections.append(matches_table("name", self.tagged.names()))
        sections.append(self._labels.as_text())
        if self.folds:
            scores = [fold.score for fold in self.folds]
            sections.append(self._runs_table("fold", dict(enumerate(self.folds, 1))))
            sections.append(
                f"Mean {self._title}: {percent(fmean(scores))} (standard deviation {percent(stdev(scores))})"
            )
        if self.curve:
            sections.append(self._runs_table("training tokens", self.curve))
        return "\n\n".join(sections)

    def plot(self, folder: Path) -> None:
        from transforms.learning import plots

        plots.plot_confusion(self._labels, folder / "confusion.png")
        plots.plot_matches(self._labels.per_label, folder / "tags.png")
        if self.tagged.kind == "ner":
            plots.plot_matches(self.tagged.names(), folder / "names.png")
        if self.curve:
            scores = [tagged.score for tagged in self.curve.values()]
            plots.plot_curve(list(self.curve), scores, "tokens", self._title, folder / "curve.png")

    @property
    def _title(self) -> str:
        return "accuracy" if self.tagged.kind == "pos" else "entity F1"

    def _runs_table(self, heading: str, runs: dict[int, Tagged]) -> str:
        keys = {"known": "known_accuracy", "unknown": "unknown_accuracy", "accuracy": "accuracy"}
        keys[self._title] = _measure(self.tagged.kind)
        summaries = {name: tagged.summary() for name, tagged in runs.items()}
        return table(
            [heading, *keys], [(name, *(percent(s[key]) for key in keys.values())) for name, s in summaries.items()]
        )


def _measure(kind: str) -> str:
    return "accuracy" if kind == "pos" else "entity_f1"


def train_and_tag(fit: Fit, training: Sequence[Sentence], test: Sequence[Sentence]) -> Tagged:
    return Tagged.by(fit(training), set(tokens_of(training).words), test)


def cross_validate(fit: Fit, sentences: Sequence[Sentence], folds: int) -> list[Tagged]:
    if not 2 <= folds <= len(sentences):
        raise UsageError(f"--folds must be at least 2, and no more than the {len(sentences)} sentences")
    shuffled = _shuffled(sentences)
    cuts = [len(shuffled) * fold // folds for fold in range(folds + 1)]
    return [train_and_tag(fit, shuffled[:start] + shuffled[end:], shuffled[start:end]) for start, end in pairwise(cuts)]


def pooled(folds: Sequence[Tagged]) -> Tagged:
    sentences = [sentence for fold in folds for sentence in fold.sentences]
    given = [tag for fold in folds for tag in fold.given]
    return Tagged(folds[0].kind, sentences, given, [known for fold in folds for known in fold.known])


def learning_curve(fit: Fit, sentences: Sequence[Sentence]) -> dict[int, Tagged]:
    """Trains on more and more of four fifths of the sentences, and scores on the other fifth."""
    if len(sentences) < 5:
        raise UsageError("a learning curve needs at least 5 sentences")
    shuffled = _shuffled(sentences)
    test, rest = shuffled[: len(shuffled) // 5], shuffled[len(shuffled) // 5 :]
    sizes = sorted({max(1, round(share * len(rest))) for share in _CURVE_SHARES})
    return {len(tags_of(rest[:size])): train_and_tag(fit, rest[:size], test) for size in sizes}


def _shuffled(sentences: Sequence[Sentence]) -> list[Sentence]:
    return random.Random(0).sample(list(sentences), len(sentences))
