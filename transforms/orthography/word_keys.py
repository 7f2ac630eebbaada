"""The forms that a word is searched and counted by."""

import numpy as np

from transforms.orthography.lemmas import PLAIN_SUFFIX, splits
from transforms.orthography.macron_model import MacronModel
from transforms.profile import Profile
from transforms.text.folding import fold

# A spelling is a variant only of a word far commoner than itself: `waka` is not `whaka`.
# The commoner the spelling itself, the greater that ratio must be.
VARIANT_RATIO, LEAST_STANDARD_WEIGHT = 12, 3.0


class WordKeys:
    """Each word's `key`, `standard_key` and `lemma`: first as a foreign word, then as the main language's."""

    def __init__(self, profile: Profile, model: MacronModel) -> None:
        self._profile, self._lexicon = profile, model.lexicon
        self._lemmas = model.lemmas | profile.lemmas
        self._plain_suffixes = tuple(suffix for suffix in profile.suffixes if len(suffix) >= PLAIN_SUFFIX)

    def __call__(self, words: list[str]) -> np.ndarray:
        flat: list[str] = []
        for word in words:
            folded, lower = fold(word), word.lower()
            if self._profile.word.fullmatch(folded):
                key = self._merge_pairs(folded) if word.isascii() else folded
                flat += (folded, key, folded, self.standard_key(key), lower, self.lemma(word))
            else:
                flat += (folded, folded, folded, folded, lower, lower)
        return np.array(flat, object).reshape(-1, 3, 2)

    def _merge_pairs(self, folded: str) -> str:
        vowels = self._lexicon.vowels
        places = self._lexicon.long_pairs(folded) if vowels.pairs(folded) else None
        return vowels.bare(vowels.merged(folded, places)) if places else folded

    def standard_key(self, key: str) -> str:
        """The key of the standard word that a dialect or early spelling stands for, or else `key`."""
        own = self._lexicon.bare_weight(key)
        best, least = key, max(own * VARIANT_RATIO * max(1, own / 5), LEAST_STANDARD_WEIGHT)
        for written, standard in self._profile.variants if key not in self._profile.not_variants else ():
            parts = key.split(written)
            if 1 < len(parts) <= 5:
                candidates = parts[:1]
                for part in parts[1:]:
                    candidates = [start + joint + part for start in candidates for joint in (written, standard)]
                for candidate in candidates[1:]:
                    if (weight := self._lexicon.bare_weight(candidate)) >= least:
                        best, least = candidate, weight
        return best

    def lemma(self, word: str) -> str:
        lower = word.lower()
        if lower in self._lemmas or self._lexicon.weight(lower):
            return self._lemmas.get(lower, lower)
        if word.islower() and lower.endswith(self._plain_suffixes):
            for base, suffix in splits(lower, self._profile, self._lexicon):
                if len(base) > 3 and len(suffix) >= PLAIN_SUFFIX:
                    return base
        return lower
