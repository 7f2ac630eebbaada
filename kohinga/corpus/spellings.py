"""From a word as someone types it to a test that finds its other spellings."""

import re
from functools import cached_property, lru_cache
from itertools import combinations

from kohinga.corpus.conditions import AnyOf, Condition, Matches, OneOf
from schemas.errors import UsageError
from transforms import models
from transforms.orthography.macron_model import MacronModel
from transforms.orthography.vowels import Vowels
from transforms.orthography.word_keys import WordKeys
from transforms.profile import BUNDLED, Profile, load_profile
from transforms.text.folding import fold

KEYS = ("key", "standard_key")
_MOST_PAIRS = 7


def profile_of(language: str) -> Profile:
    try:
        return load_profile(language)
    except UsageError:  # The corpus has outlived its language's folder. Its stored keys still serve.
        return Profile(BUNDLED, "und", long_vowels="āēīōū")


class Spellings:
    def __init__(self, language: str, built_with: str | None) -> None:
        """`built_with` is the digest of the lexicon that made the corpus's keys."""
        self._profile = profile_of(language)
        self._vowels, folder = Vowels(self._profile), self._profile.model("macrons")
        # With another lexicon, a dialect word's stored link is unknown, so its own key must be tried too.
        self._columns = KEYS[1:] if folder and models.digest(folder) == built_with else KEYS

    @cached_property
    def _model(self) -> MacronModel:
        return MacronModel.load(self._profile.model("macrons"), self._vowels)

    def keys(self, word: str) -> frozenset[str]:
        """What `key` may be for this word. `Ootaki` gives `otaki`, but `mataara` never gives `matara`."""
        folded, lower = fold(word), self._vowels.with_macrons(word.lower())
        keys, pairs = {folded}, self._vowels.pairs(folded)
        if not self._profile.word.fullmatch(folded) or not (pairs or lower != folded):
            return frozenset(keys)
        lexicon = self._model.lexicon
        if lower != folded:
            if not lexicon.weight(lower):  # Where it is written with double vowels, the build left them.
                keys.add(fold(self._vowels.doubled(lower)))
        elif (long := lexicon.long_pairs(folded)) is not None:
            keys.add(fold(self._vowels.merged(folded, long)))
        elif len(pairs) <= _MOST_PAIRS:
            readings = (list(places) for count in range(len(pairs)) for places in combinations(pairs, count + 1))
            keys.update(fold(self._vowels.merged(folded, places)) for places in readings)
        return frozenset(keys)

    def standard_keys(self, word: str) -> frozenset[str]:
        keys = self.keys(word)
        if not any(written in key for key in keys for written, _ in self._profile.variants):
            return keys
        links = WordKeys(self._profile, self._model)
        return keys | {links.standard_key(key) for key in keys if self._profile.word.fullmatch(key)}

    def any_spelling(self, words: list[str]) -> Condition:
        keys = frozenset().union(*map(self.standard_keys, words))
        return AnyOf(tuple(OneOf(column, keys) for column in self._columns))

    def any_spelling_like(self, expression: str) -> Condition:
        folded = fold_expression(expression)
        conditions = [Matches(column, folded) for column in KEYS]
        if self._vowels.pairs(folded) and "\\" not in folded and "[" not in folded:  # `whaan.*` finds `whānau`.
            long = dict(zip(self._vowels.short, self._vowels.long, strict=True))

            def either(run: re.Match[str]) -> str:
                return f"(?:{run[0]}|{long[run[1]]})"

            conditions.append(Matches("form", re.sub(f"([{self._vowels.short}])\\1?", either, folded), True))
        return AnyOf(tuple(conditions))


spellings_of = lru_cache(maxsize=4)(Spellings)


def fold_expression(expression: str) -> str:
    r"""Folds the letters of a regular expression, but not the ones in `\W` or `\p{Lu}`."""
    return re.sub(r"(\\[pP](?:\{\w+\}|\w)|\\[A-Za-z]|\(\?\w+)|.", lambda match: match[1] or fold(match[0]), expression)
