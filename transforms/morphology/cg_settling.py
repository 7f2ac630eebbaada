"""Settling what a constraint grammar left ambiguous."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from transforms.morphology.cg_stream import Stream
from transforms.morphology.disambiguator import Choices, Disambiguator
from transforms.morphology.lexicon import Candidate
from transforms.morphology.reading import Analysis, Reading
from transforms.sinks.conllu import as_conllu
from transforms.text.tokens import Tokens

Analyses = tuple[Analysis, ...]


def settled_stream(model: Disambiguator, stream: Stream) -> str:
    """The stream as it was written, less the readings that were not picked."""
    dropped = {
        line
        for cohort, picked in zip(stream.cohorts, pick(model, stream, analyses_in(model, stream)), strict=True)
        for number, reading in enumerate(cohort.analysed(removed=False))
        if number != picked.source
        for line in reading.lines
    }
    return "".join(line for number, line in enumerate(stream.lines) if number not in dropped)


def settled_conllu(model: Disambiguator, stream: Stream) -> str:
    readings = [candidate.reading for candidate in pick(model, stream, analyses_in(model, stream))]
    if not readings:
        return ""
    tokens = Tokens.of_sentences(
        [[cohort.form for cohort in stream.cohorts[start:end]] for start, end in stream.spans()]
    )
    columns = dict(
        zip(Reading._fields, (pa.array(own).dictionary_encode() for own in zip(*readings, strict=True)), strict=True)
    )
    return str(as_conllu(tokens, columns, pa.array(map(str, range(1, len(tokens.sentences))))), "utf-8")


def analyses_in(model: Disambiguator, stream: Stream, removed: bool = False) -> list[Analyses]:
    analysis = model.analyser.mapping.analysis
    return [tuple(analysis(cohort.form, r.parts) for r in cohort.analysed(removed)) for cohort in stream.cohorts]


def pick(model: Disambiguator, stream: Stream, analyses: Sequence[Analyses]) -> list[Candidate]:
    numbers: dict[tuple[str, Analyses], int] = {}
    forms = (cohort.form for cohort in stream.cohorts)
    word = np.array([numbers.setdefault(key, len(numbers)) for key in zip(forms, analyses, strict=True)])
    choices: list[Choices] = [model.choices_among(*key) for key in numbers]
    return model.pick(choices, word, np.array(stream.sentences())).each()
