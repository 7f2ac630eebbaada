"""The ways of writing a long vowel."""

import re
import unicodedata

from transforms.profile import Profile


def _both_cases(pairs: dict[str, str]) -> dict[int, str]:
    return {ord(case(old)): case(new) for old, new in pairs.items() for case in (str.lower, str.upper)}


def _is_seam(word: str, place: int) -> bool:
    repeats = place >= 3 and word[place - 3 : place] == word[place : place + 3]
    return repeats and word[place + 3 : place + 4] != word[place]  # `whakamaamaa` only looks like one.


class Vowels:
    def __init__(self, profile: Profile) -> None:
        self.long = profile.long_vowels
        self.short = "".join(unicodedata.normalize("NFD", vowel)[0] for vowel in self.long)
        self._shorten = _both_cases(dict(zip(self.long, self.short, strict=True)))
        self._lengthen = _both_cases(dict(zip(self.short, self.long, strict=True)))
        self._substitutes = _both_cases(profile.substitutes)
        self._double = {ord(long): 2 * short for long, short in zip(self.long, self.short, strict=True)}
        self._double_capitals = {ord(chr(long).upper()): pair.title() for long, pair in self._double.items()}
        self._pair = re.compile("|".join(f"{vowel}(?={vowel})" for vowel in self.short) or "(?!)")

    def bare(self, word: str) -> str:
        return word if word.isascii() else word.translate(self._shorten)

    def with_macrons(self, word: str) -> str:
        """`Mäori` gives `Māori`."""
        return word.translate(self._substitutes)

    def doubled(self, word: str) -> str:
        """`Ōtaki` gives `Ootaki`, and `MĀORI` gives `MAAORI`."""
        doubled = word.translate(self._double).translate(self._double_capitals)
        return doubled.upper() if len(word) > 1 and word.isupper() else doubled

    def pairs(self, lower: str) -> list[int]:
        """Where a short vowel stands before its twin, except at the seam of a reduplication such as `ikiiki`."""
        seams = (match.end() for match in self._pair.finditer(lower))
        return [seam - 1 for seam in seams if not _is_seam(lower, seam)]

    def long_places(self, lower: str) -> list[int]:
        return [place for place, letter in enumerate(lower) if letter in self.long]

    def lengthened(self, word: str, places: list[int]) -> str:
        letters = list(word)
        for place in places:
            letters[place] = letters[place].translate(self._lengthen)
        return "".join(letters)

    def merged(self, word: str, places: list[int]) -> str:
        """The pairs that start at `places`, each as one long vowel."""
        lengthened = self.lengthened(word, places)
        return "".join(letter for place, letter in enumerate(lengthened) if place - 1 not in places)
