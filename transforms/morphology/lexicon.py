"""What a treebank teaches about single words: their usual readings, and how it rewrites the analyser's.

Every treebank has conventions that no fixed mapping can know, such as which verbs are auxiliaries, or that `Animacy`
is marked. They are learned by setting each word's reading beside the analysis that comes nearest to it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from transforms.morphology.reading import (
    NO_READING,
    Analysis,
    Reading,
    Word,
    bare_lemma,
    features_of,
    features_text,
    mismatch,
)

_COLUMNS = ("form", "lemma", "pos", "features", "analysis_lemma", "analysis_pos", "analysis_features")
# Features of a word's form. The rest belong to its lemma, and are shared by all of that lemma's forms.
_INFLECTION = frozenset(
    "Aspect Case Clitic Connegative Definite Degree Evident InfForm Mood Number PartForm Person Style Tense Typo "  # noqa: SIM905
    "Variant VerbForm Voice".split()
)
_LEAST_SHARE = 0.15
_MOST_TAGS_APART = 4
_ENDING = 4


class Entry(NamedTuple):
    form: str
    reading: Reading
    analysis: Reading  # `NO_READING` when the analyser has nothing like it.


class Candidate(NamedTuple):
    reading: Reading
    source: int | None = None  # Which analysis it comes from; None when only the treebank knows it.
    tags_share: float = -1.0  # How often the treebank writes the analysis's tags so; negative for tags never met.
    lemma_share: float = -1.0  # Likewise for its lemma; less 2, for other lemmas with the same ending.


def entry_of(word: Word, analyses: Sequence[Analysis]) -> Entry:
    def apart(reading: Reading) -> tuple[float, int]:
        tags, other_lemma, rest = mismatch(reading, word.reading)
        return tags + 2.5 * other_lemma, rest

    closest = min((analysis.reading for analysis in analyses), key=apart, default=NO_READING)
    return Entry(word.form.lower(), word.reading, closest if apart(closest)[0] <= _MOST_TAGS_APART else NO_READING)


@lru_cache(maxsize=50_000)
def _lexical(features: str) -> dict[str, str]:
    return {name: value for name, value in features_of(features).items() if name.partition("[")[0] not in _INFLECTION}


@lru_cache(maxsize=50_000)
def _with_lexical(features: str, lexical: str) -> str:
    old = _lexical(features)
    inflection = {name: value for name, value in features_of(features).items() if name not in old}
    return features_text(inflection | features_of(lexical))


def _usual(counts: Counter | None, otherwise: tuple) -> Iterator[tuple[tuple, float]]:
    if not counts:
        yield otherwise, -1.0
        return
    total = counts.total()
    for rank, (value, count) in enumerate(counts.most_common()):
        if rank == 0 or count >= _LEAST_SHARE * total:
            yield value, count / (total + 1)
    if total < 3:
        yield otherwise, 0.0


class Lexicon:
    def __init__(self, entries: Mapping[Entry, int]) -> None:
        self._entries = entries
        self.readings_of: dict[str, Counter[Reading]] = defaultdict(Counter)
        self.lemma_counts = Counter[tuple[str, str]]()
        self.tag_counts = Counter[tuple[str, str]]()
        self._tags_for: dict[tuple[str, str], Counter] = defaultdict(Counter)
        self._lemmas_for: dict[tuple[str, str], Counter] = defaultdict(Counter)
        self._lexical_for: dict[tuple[str, str], Counter] = defaultdict(Counter)
        self._marks_compounds = False
        for (form, reading, analysis), count in sorted(entries.items()):
            self.readings_of[form][reading] += count
            self.lemma_counts[bare_lemma(reading), reading.pos] += count
            self.tag_counts[reading.pos, reading.features] += count
            if analysis != NO_READING:
                self._marks_compounds |= "#" in reading.lemma[1:-1] and "#" in analysis.lemma
                # Counted by distinct word, since rare words are the ones that need rewriting.
                self._tags_for[analysis.pos, analysis.features][reading.pos, reading.features] += 1
                lexeme = reading.lemma, reading.pos, features_text(_lexical(reading.features))
                self._lemmas_for[analysis.lemma, analysis.pos][lexeme] += count
        for (lemma, pos), lexemes in self._lemmas_for.items():
            self._lexical_for[lemma[-_ENDING:], pos][lexemes.most_common(1)[0][0][1:]] += 1
        self._features = {feature for _, features in self.tag_counts for feature in features.split("|")}

    def candidates(self, form: str, analyses: Sequence[Analysis]) -> list[Candidate]:
        """The analyses as the treebank would write them, and whatever else it has for this form."""
        found: dict[Reading, Candidate] = {}
        for source in sorted(range(len(analyses)), key=lambda number: len(analyses[number].tags)):
            for reading, *shares in self._rewritten(analyses[source].reading):
                if reading not in found or sum(shares) > sum(found[reading][2:]):
                    found[reading] = Candidate(reading, source, *shares)
        for reading in self.readings_of.get(form.lower(), ()):
            found.setdefault(reading, Candidate(reading))
        return list(found.values())

    def most_frequent(self, form: str, readings: Sequence[Reading]) -> Reading:
        """The baseline: the form's commonest reading or, for a new form, the one with the commonest lemma and tags."""
        seen = self.readings_of.get(form.lower(), Counter())
        return max(
            readings,
            key=lambda reading: (
                seen[reading],
                self.lemma_counts[bare_lemma(reading), reading.pos],
                self.tag_counts[reading.pos, reading.features],
            ),
        )

    def _rewritten(self, analysis: Reading) -> Iterator[tuple[Reading, float, float]]:
        lemma = analysis.lemma.replace("-#", "#") if self._marks_compounds else analysis.lemma.replace("#", "")
        lemma = lemma or analysis.lemma
        lexemes = list(_usual(self._lemmas_for.get((analysis.lemma, analysis.pos)), ()))
        # A new lemma may be like others with its ending, which tells of `Derivation`, for one.
        if not lexemes[0][0] and (alike := self._lexical_for.get((analysis.lemma[-_ENDING:], analysis.pos))):
            lexical, count = alike.most_common(1)[0]
            lexemes.append(((lemma, *lexical), count / (alike.total() + 1) - 2))
        tags = analysis.pos, self._in_use(analysis.features)
        for (pos, features), tags_share in _usual(self._tags_for.get((analysis.pos, analysis.features)), tags):
            for lexeme, lemma_share in lexemes:
                if lexeme:
                    yield Reading(lexeme[0], lexeme[1], _with_lexical(features, lexeme[2])), tags_share, lemma_share
                else:
                    yield Reading(lemma, pos, features), tags_share, lemma_share

    def _in_use(self, features: str) -> str:
        """Without the lexical features that the treebank does not mark."""
        if not self._features:
            return features
        lexical = {name: value for name, value in _lexical(features).items() if f"{name}={value}" in self._features}
        return _with_lexical(features, features_text(lexical))

    def save(self, file: Path) -> None:
        entries = sorted(self._entries.items())
        rows = [(form, *reading, *analysis) for (form, reading, analysis), _ in entries]
        columns = {name: pa.array([row[place] for row in rows], pa.string()) for place, name in enumerate(_COLUMNS)}
        pq.write_table(pa.table({**columns, "count": pa.array([count for _, count in entries], pa.int64())}), file)

    @classmethod
    def load(cls, file: Path) -> "Lexicon":
        table = pq.ParquetFile(file).read().to_pydict()
        rows = zip(*(table[name] for name in (*_COLUMNS, "count")), strict=True)
        return cls({Entry(row[0], Reading(*row[1:4]), Reading(*row[4:7])): row[7] for row in rows})
