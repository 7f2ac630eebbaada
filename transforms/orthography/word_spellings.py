"""Each distinct word's possible standard spellings, before its document or context is known."""

from enum import IntEnum

import numpy as np

from transforms.orthography.features import CONTEXT, context_row
from transforms.orthography.lexicon import MOST_OPTIONS, entry_of, pieces
from transforms.orthography.macron_model import LONG, PAIR, MacronModel, option_names
from transforms.profile import Profile
from transforms.text.folding import fold
from transforms.text.word_cache import TextPool

# An unknown word gains a macron only at these log odds. A name needs more, as it may be foreign.
GUESS_ODDS, NAME_GUESS_ODDS = 0.0, 1.0
LONGEST_WORD = 100
STOP, HYPHEN = 1, 2
_PUNCTUATION = {".": STOP, "-": HYPHEN}


class Sign(IntEnum):
    """What a word shows of how its writer marks length."""

    NONE = 0
    BARE = 1
    MACRON = 2
    SUBSTITUTE = 3
    DOUBLE = 4


# The columns of `forms`: as written; with real macrons; with double vowels merged; then restored, likeliest first.
WRITTEN, MARKED, MERGED, RESTORED = range(4)
FORMS = RESTORED + MOST_OPTIONS
SPELLINGS = np.dtype(
    [
        ("forms", np.int32, FORMS),  # Numbers in a pool of texts.
        ("punctuation", np.int8),
        ("context", CONTEXT),
        ("names", np.uint32, (MOST_OPTIONS, 2)),
        ("priors", np.float32, MOST_OPTIONS),
        ("options", np.uint8),
        ("sign", np.uint8),
        *((flag, np.bool_) for flag in ("substituted", "merges", "merge_is_guess", "is_guess")),
    ],
    align=True,
)


class WordSpellings:
    def __init__(self, profile: Profile, model: MacronModel) -> None:
        self._profile, self._model, self._lexicon, self._vowels = profile, model, model.lexicon, model.lexicon.vowels

    def __call__(self, words: list[str], pool: TextPool) -> np.ndarray:
        rows = np.zeros(len(words), SPELLINGS)
        rows["punctuation"] = [_PUNCTUATION.get(word, 0) for word in words]
        keys = [fold(word) for word in words]
        well_formed, fixed = self._profile.word.fullmatch, set(self._profile.as_written)
        native = [i for i, key in enumerate(keys) if len(key) <= LONGEST_WORD and well_formed(key)]
        native = [i for i in native if words[i].lower() not in fixed]
        marked = [self._vowels.with_macrons(words[i]) for i in native]
        merged, merge_is_guess = self.merge_pairs(marked)
        rows["forms"][:] = pool.numbers(words)[:, None]
        rows["forms"][native, MARKED], rows["forms"][native, MERGED] = pool.numbers(marked), pool.numbers(merged)
        rows["substituted"] = rows["forms"][:, MARKED] != rows["forms"][:, WRITTEN]
        rows["merges"] = rows["forms"][:, MERGED] != rows["forms"][:, MARKED]
        rows["merge_is_guess"][native] = merge_is_guess
        rows["sign"][native] = list(map(self._sign, [words[i] for i in native], marked, merged, merge_is_guess))
        self._restore(rows, dict(zip(native, marked, strict=True)), pool)
        for number in np.flatnonzero(rows["merges"] & ~rows["merge_is_guess"]).tolist():
            keys[number] = fold(pool.texts[rows["forms"][number, MERGED]])
        classes = [self._model.classes.get(key, 0) for key in keys]
        rows["context"] = [
            context_row(key, word[:1].isupper(), number, number < 0)
            for key, word, number in zip(keys, words, classes, strict=True)
        ]
        return rows

    def merge_pairs(self, words: list[str]) -> tuple[list[str], list[bool]]:
        """Each word with its long double vowels as macrons, and whether that took a guess."""
        merged, guessed = list(words), [False] * len(words)
        places: dict[int, list[int]] = {}
        unknown: list[tuple[int, int, str]] = []
        for number, word in enumerate(words):
            lower = word.lower()
            if lower.isascii() and self._vowels.pairs(lower):  # Beside a macron, a double vowel is two vowels.
                whole = self._lexicon.long_pairs(lower)
                places[number] = whole or []
                for start, piece in pieces(lower) if whole is None else ():
                    if (known := self._lexicon.long_pairs(piece)) is not None:
                        places[number] += [start + place for place in known]
                    elif self._vowels.pairs(piece) and self._lexicon.weights:
                        unknown.append((number, start, piece))
        pairs = [self._vowels.pairs(piece) for _, _, piece in unknown]
        all_odds = self._model.letter_odds(PAIR, [piece for _, _, piece in unknown], pairs)
        for (number, start, _), own, odds in zip(unknown, pairs, all_odds, strict=True):
            guessed[number] = not places[number] or guessed[number]
            for value, place in sorted(zip(odds, own, strict=True), reverse=True):
                if value > 0 and not {start + place - 1, start + place + 1} & set(places[number]):
                    places[number].append(start + place)
        for number, chosen in places.items():
            merged[number] = self._vowels.merged(words[number], chosen)
        return merged, guessed

    def _sign(self, word: str, marked: str, merged: str, merge_is_guess: bool) -> Sign:
        if marked != word:
            return Sign.SUBSTITUTE
        if self._vowels.bare(word) != word:
            return Sign.MACRON
        if merged != word and not merge_is_guess:
            return Sign.DOUBLE
        return Sign.BARE if self._lexicon.surely_long(word.lower()) else Sign.NONE

    def _restore(self, rows: np.ndarray, words: dict[int, str], pool: TextPool) -> None:
        vowels, lexicon = self._vowels, self._lexicon
        places: dict[int, list[int]] = {}
        unknown: list[tuple[int, int, str]] = []
        for number, word in words.items():
            lower = word.lower()
            bare = vowels.bare(lower)
            forms = lexicon.spellings(bare)
            if bare != lower:  # A written macron is never removed, and a known spelling is never added to.
                fitting = lexicon.fitting(lower)
                forms = [lower] if lower in fitting or not fitting else fitting[:1]
            if len(forms) > 1:
                self._offer(rows[number], word, forms, pool)
            elif forms:
                if forms[0] != lower:
                    places[number] = vowels.long_places(forms[0])
            else:
                places[number] = []
                for start, piece in pieces(lower):
                    entry = entry_of(piece, start, lower)
                    if known := lexicon.spellings(entry) or lexicon.spellings(piece):
                        places[number] += [start + place for place in vowels.long_places(known[0].strip("-"))]
                    elif piece.isalpha() and not vowels.pairs(piece):
                        unknown.append((number, start, piece))
        slots = [[i for i, letter in enumerate(piece) if letter in vowels.short] for _, _, piece in unknown]
        all_odds = self._model.letter_odds(LONG, [piece for _, _, piece in unknown], slots)
        for (number, start, _), own, odds in zip(unknown, slots, all_odds, strict=True):
            needed = NAME_GUESS_ODDS if words[number][start].isupper() else GUESS_ODDS
            places[number] += [start + place for place, value in zip(own, odds, strict=True) if value > needed]
        rows["is_guess"][[number for number, _, _ in unknown]] = True
        changed = [number for number, chosen in places.items() if chosen]
        rows["options"][changed] = 1
        rows["forms"][changed, RESTORED] = pool.numbers(vowels.lengthened(words[i], places[i]) for i in changed)

    def _offer(self, row: np.void, word: str, forms: list[str], pool: TextPool) -> None:
        count = row["options"] = len(forms)
        spelt = (self._vowels.lengthened(word, self._vowels.long_places(form)) for form in forms)
        row["forms"][RESTORED : RESTORED + count] = pool.numbers(spelt)
        row["names"][:count] = option_names(forms, self._vowels)
        row["priors"] = -np.inf
        row["priors"][:count] = np.log([self._lexicon.weight(form) for form in forms]) / 2
