"""Scoring what a constraint grammar did."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from rapidfuzz.distance import Indel

from schemas.errors import UsageError
from transforms.learning.scoring import percent
from transforms.morphology.accuracy import Accuracy, accuracy, percent_table
from transforms.morphology.cg_settling import Analyses, analyses_in, pick
from transforms.morphology.cg_stream import Stream
from transforms.morphology.comparisons import Pair
from transforms.morphology.disambiguator import CONTEXT, Disambiguator
from transforms.morphology.reading import Reading, Sentence, nearest, tag_set

_DISPUTES_SHOWN = 20


@dataclass(frozen=True)
class GrammarScores:
    words: int
    ambiguous: int  # Words left with more than one reading.
    readings_left: int
    readings_removed: int
    ranker_agreement: float | None  # How often the ranker prefers the settled reading to a removed one.
    disputes: list[dict[str, Any]]  # Words whose likeliest reading the grammar removed.
    words_in_gold: int
    accuracy: dict[str, Accuracy]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def as_text(self) -> str:
        parts = [
            f"{self.words:,} words, {self.ambiguous:,} still ambiguous\n"
            f"{self.readings_left:,} readings left, {self.readings_removed:,} removed"
        ]
        if self.ranker_agreement is not None:
            parts[0] += f"\nThe ranker agrees with {percent(self.ranker_agreement, 1)}% of the removals"
        if self.accuracy:
            parts.append(percent_table(f"Accuracy on {self.words_in_gold:,} words, %", self.accuracy))
        if self.disputes:
            shown = self.disputes[:_DISPUTES_SHOWN]
            lines = ["line {line}: {form}: {lemma} {pos} {features}".format(**dispute) for dispute in shown]
            title = f"Removed readings that the model would pick ({len(shown)} of {len(self.disputes):,})"
            parts.append("\n".join([title, *lines]))
        return "\n\n".join(parts)


def score_stream(model: Disambiguator, stream: Stream, gold: Sequence[Sentence] | None) -> GrammarScores:
    left, removed = analyses_in(model, stream), analyses_in(model, stream, removed=True)
    if not any(removed):  # An untraced stream does not show its removals, but the model's analyser does.
        removed = [_others(model.analyser.analyses(c.form), own) for c, own in zip(stream.cohorts, left, strict=True)]
    settled = [candidate.reading for candidate in pick(model, stream, left)]
    free = pick(model, stream, [own + others for own, others in zip(left, removed, strict=True)])
    disputes = [
        {"line": cohort.line + 1, "form": cohort.form, **picked.reading._asdict()}
        for cohort, picked, own, reading in zip(stream.cohorts, free, left, settled, strict=True)
        if picked.source is not None and picked.source >= len(own) and picked.reading != reading
    ]
    pairs = _removals(model, stream, settled, removed)
    answers = _align(stream, gold) if gold is not None else {}
    return GrammarScores(
        words=len(left),
        ambiguous=sum(len(own) > 1 for own in left),
        readings_left=sum(map(len, left)),
        readings_removed=sum(map(len, removed)),
        ranker_agreement=model.ranker.accuracy(pairs) if model.ranker and pairs else None,
        disputes=disputes,
        words_in_gold=len(answers),
        accuracy=_accuracy(model, stream, answers, left, removed, settled) if answers else {},
    )


def _others(analyses: Analyses, left: Analyses) -> Analyses:
    readings = {analysis.reading for analysis in left}
    return tuple(analysis for analysis in analyses if analysis.reading not in readings)


def _removals(model: Disambiguator, stream: Stream, settled: list[Reading], removed: list[Analyses]) -> list[Pair]:
    """Each settled word in its context, beside the same with a removed reading in its place."""
    tag_sets = list(map(tag_set, settled))
    pairs: list[Pair] = []
    for first, last in stream.spans():
        for place in range(first, last):
            start, end = max(first, place - CONTEXT), min(last, place + CONTEXT + 1)
            rivals = model.lexicon.candidates(stream.cohorts[place].form, removed[place])
            for rival in dict.fromkeys(tag_set(rival.reading) for rival in rivals if rival.source is not None):
                if rival != tag_sets[place]:
                    pairs.append((tag_sets[start:end], [*tag_sets[start:place], rival, *tag_sets[place + 1 : end]]))
    return pairs


def _align(stream: Stream, gold: Sequence[Sentence]) -> dict[int, Reading]:
    """The treebank's reading for each cohort that is one of its words. The two may be tokenised differently."""
    words = [word for sentence in gold for word in sentence]
    blocks = Indel.opcodes([cohort.form.lower() for cohort in stream.cohorts], [word.form.lower() for word in words])
    answers = {
        block.a + step: words[block.b + step].reading
        for block in blocks.as_matching_blocks()
        for step in range(block.size)
    }
    if not answers or 2 * len(answers) < len(stream.cohorts):
        raise UsageError(
            f"only {len(answers):,} of the stream's {len(stream.cohorts):,} words are in the gold file; "
            "give both the same text"
        )
    return answers


def _accuracy(
    model: Disambiguator,
    stream: Stream,
    answers: dict[int, Reading],
    left: list[Analyses],
    removed: list[Analyses],
    settled: list[Reading],
) -> dict[str, Accuracy]:
    def best(place: int, analyses: Analyses) -> Reading:
        readings = [c.reading for c in model.choices_among(stream.cohorts[place].form, analyses).candidates]
        return readings[nearest(readings, answers[place])[0]]

    rows: dict[str, Sequence[Reading] | dict[int, Reading]] = {
        "first_reading_left": [c.reading for c in pick(model, stream, [own[:1] for own in left])],
        "settled": settled,
        "best_reading_left": {place: best(place, left[place]) for place in answers},
        "best_before_grammar": {place: best(place, left[place] + removed[place]) for place in answers},
    }
    return {name: accuracy((row[place], gold) for place, gold in answers.items()) for name, row in rows.items()}
