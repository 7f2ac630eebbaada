"""A word's lemma, part of speech and features, in the terms of Universal Dependencies."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

NO_FEATURES = "_"
# The features that Ens et al. keep as relevant to syntax. A possessor's and an object's count too.
_SYNTACTIC = frozenset(("Case", "Number", "Voice", "Mood", "Person", "Tense", "Connegative", "VerbForm"))


class Reading(NamedTuple):
    lemma: str
    pos: str
    features: str  # As in CoNLL-U's FEATS column.


class Word(NamedTuple):
    """A word of a treebank."""

    form: str
    reading: Reading


class Analysis(NamedTuple):
    """One line of an analyser's output."""

    reading: Reading  # The parts of a compound's lemma are joined by `#`.
    tags: tuple[str, ...]  # The analyser's own, of every part.


Sentence = Sequence[Word]
NO_READING = Reading("", "", NO_FEATURES)


def features_of(text: str) -> dict[str, str]:
    return dict(pair.partition("=")[::2] for pair in text.split("|") if "=" in pair)


def features_text(features: Mapping[str, str]) -> str:
    return "|".join(f"{name}={features[name]}" for name in sorted(features, key=str.lower)) or NO_FEATURES


def tag_set(reading: Reading) -> frozenset[str]:
    """All that the ranker sees of a word: no form and no lemma, so that it carries over to other languages."""
    return _tag_set(reading.pos, reading.features)


@lru_cache(maxsize=50_000)
def _tag_set(pos: str, features: str) -> frozenset[str]:
    # Some treebanks write a verb's agreement as `Person[subj]`, and others as `Person`.
    pairs = features_of(features.replace("[subj]", "")).items()
    return frozenset(
        [pos or "?", *(f"{name}={value}" for name, value in pairs if name.partition("[")[0] in _SYNTACTIC)]
    )


def bare_lemma(reading: Reading) -> str:
    return reading.lemma.replace("#", "").lower()


def mismatch(a: Reading, b: Reading) -> tuple[int, bool, int]:
    """A sort key for how far apart two readings are: in tag sets, then in lemma, then in the remaining features."""
    features = set(a.features.split("|")) ^ set(b.features.split("|"))
    return len(tag_set(a) ^ tag_set(b)), bare_lemma(a) != bare_lemma(b), len(features) + (a.lemma != b.lemma)


def nearest(readings: Sequence[Reading], gold: Reading) -> list[int]:
    """Which of the readings come closest to the treebank's."""
    mismatches = [mismatch(reading, gold) for reading in readings]
    least = min(mismatches)
    return [number for number, value in enumerate(mismatches) if value == least]
