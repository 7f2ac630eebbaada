"""Ranking whole readings of one sentence, as the paper does."""

from collections.abc import Sequence

from schemas.errors import UsageError
from transforms.morphology.disambiguator import Disambiguator
from transforms.morphology.reading import NO_READING, tag_set
from transforms.morphology.tag_mapping import parts_of

MOST_READINGS = 500


def strengths(model: Disambiguator, readings: Sequence[Sequence[str]]) -> list[float]:
    """Each reading has an analysis for every word, written as the analyser writes it."""
    if model.ranker is None:
        raise UsageError("this model has no ranker; train it with --method lstm")
    if len(readings) > MOST_READINGS:
        raise UsageError(f"at most {MOST_READINGS} readings can be ranked at once")
    if len(set(map(len, readings))) > 1 or any(isinstance(reading, str) for reading in readings):
        raise UsageError("each reading must be a list with one analysis for every word of the sentence")

    def tags(text: str) -> frozenset[str]:
        parts = parts_of(text)
        analysis = model.analyser.mapping.analysis(parts[-1][0], parts[-1:])
        return tag_set(model.lexicon.candidates("", [analysis])[0].reading if analysis.tags else NO_READING)

    return model.ranker.strengths([list(map(tags, reading)) for reading in readings]).tolist()
