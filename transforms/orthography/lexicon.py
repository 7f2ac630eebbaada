"""The words that a language is known to have, in standard spelling and lower case."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from transforms.orthography.vowels import Vowels

LISTED = 0.25  # The weight of a word that only a word list has. Each use in running text weighs about 1.
MOST_OPTIONS = 4
_SURE_WEIGHT, _SURE_SHARE = 4.0, 0.96
_RIVAL_SHARE = 0.002
_MOST_PAIRS = 7
_PARTLY_DOUBLED = 0.2
_HYPHEN = re.compile("[-‐‑]")


def pieces(word: str) -> Iterator[tuple[int, str]]:
    """Where each part of a hyphenated word starts, and the part."""
    start = 0
    for piece in _HYPHEN.split(word):
        yield start, piece
        start += len(piece) + 1


def entry_of(piece: str, start: int, word: str) -> str:
    """A short part keeps its hyphens, since the `ā-` of `ā-iwi` is not the `-a-` of `Ika-a-Māui`."""
    return "-" * (start > 0) + piece + "-" * (start + len(piece) < len(word)) if len(piece) <= 2 else piece


@dataclass(frozen=True)
class Lexicon:
    vowels: Vowels
    weights: dict[str, float]  # Heaviest first.

    @cached_property
    def total(self) -> float:
        return sum(self.weights.values())

    @cached_property
    def _index(self) -> tuple[dict[str, str], dict[str, list[str]]]:
        """Each bare word's heaviest spelling, and any others. A list for every word would take long to make."""
        forms = list(self.weights)
        joined = "\n".join(forms)
        for long, short in zip(self.vowels.long, self.vowels.short, strict=True):
            joined = joined.replace(long, short)
        words = joined.split("\n")
        heaviest, rivals = dict(zip(reversed(words), reversed(forms), strict=False)), dict[str, list[str]]()
        for bare, form in zip(words, forms, strict=False):
            if heaviest[bare] is not form:
                rivals.setdefault(bare, []).append(form)
        return heaviest, rivals

    def _spellings(self, bare: str) -> list[str]:
        heaviest, rivals = self._index
        return [heaviest[bare], *rivals.get(bare, ())] if bare in heaviest else []

    def weight(self, form: str) -> float:
        return self.weights.get(form, 0.0)

    def bare_weight(self, bare: str) -> float:
        return sum(map(self.weights.__getitem__, self._spellings(bare)))

    def spellings(self, bare: str) -> list[str]:
        """What an unmarked word may stand for, commonest first. A word that is surely long has no bare form."""
        forms = self._spellings(bare)
        if len(forms) < 2:
            return forms
        least, sure = self.weights[forms[0]] * _RIVAL_SHARE, self.surely_long(bare)
        return [form for form in forms if self.weights[form] >= least and not (sure and form == bare)][:MOST_OPTIONS]

    def surely_long(self, bare: str) -> bool:
        """Whether every writer who marks length marks this word. Such words show a document's convention."""
        total = self.bare_weight(bare)
        return total >= _SURE_WEIGHT and self.weight(bare) <= total * (1 - _SURE_SHARE)

    def long_pairs(self, lower: str) -> list[int] | None:
        """Which of a word's double vowels are long vowels; None if no reading of it is known."""
        pairs = self.vowels.pairs(lower)
        readings = [
            list(places)
            for count in range(len(pairs) + 1 if len(pairs) <= _MOST_PAIRS else 1)
            for places in combinations(pairs, count)
            if not any(place + 1 in places for place in places)
        ]
        weight, best = max((self._support(self.vowels.merged(lower, places)), places) for places in readings)
        return best if weight else None

    def fitting(self, lower: str) -> list[str]:
        """The known forms that have every macron written in this one."""
        written = set(self.vowels.long_places(lower))
        return [
            form for form in self.spellings(self.vowels.bare(lower)) if written <= set(self.vowels.long_places(form))
        ]

    def _support(self, lower: str) -> float:
        """A writer may double only some of a word's long vowels."""
        return self.weight(lower) + _PARTLY_DOUBLED * sum(map(self.weight, self.fitting(lower)))
