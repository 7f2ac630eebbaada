"""Each document's spelling convention, and each of its words in the standard one."""

from dataclasses import dataclass

import numpy as np

from transforms.orthography import chooser
from transforms.orthography.features import context_features
from transforms.orthography.macron_model import MacronModel
from transforms.orthography.word_spellings import MARKED, MERGED, RESTORED, WRITTEN, Sign, WordSpellings
from transforms.profile import Profile
from transforms.text.tokens import Tokens
from transforms.text.word_cache import WordCache

SPELLING_LABELS = ("attested", "converted", "predicted")
ATTESTED, CONVERTED, PREDICTED = range(3)
CONVENTIONS = ("unmarked", "partly_marked", "macron", "diaeresis", "double_vowel")
CONSISTENT = 0.88  # A writer who marks this share of the words that need it is never corrected.
NAME_RATIO = 3
_CHUNK = 30_000  # Tokens whose features fit in the processor's cache.


@dataclass(frozen=True)
class Respelling:
    changed: np.ndarray  # The tokens that change, in order.
    form: np.ndarray  # For each of them, its place in `forms`.
    forms: list[str]
    spelling: np.ndarray  # For every token.
    convention: np.ndarray  # For each document.
    marked_words: np.ndarray  # In each document, as written.


def _fragments(tokens: Tokens, rows: np.ndarray) -> np.ndarray:
    """Unmarked tokens that are no whole word: `U.S.`, `No. 3`, and the halves of a word broken at a line end."""
    marks = np.array([(word == ".") + 2 * (word == "-") for word in tokens.words], np.int8)[tokens.word]
    after = np.flatnonzero(marks[1:]) + 1
    after = after[tokens.start[after] == tokens.end[after - 1]]
    before = after - 1
    initial = (tokens.end[before] - tokens.start[before] <= 2) & (rows["context"]["capital"][tokens.word[before]] > 0)
    hyphens = after[marks[after] == 2]
    second = hyphens[hyphens + 1 < tokens.documents[tokens.document[hyphens] + 1]] + 1
    found = np.concatenate([before[initial], hyphens - 1, second])
    return found[rows["sign"][tokens.word[found]] <= Sign.BARE]


class Speller:
    def __init__(self, profile: Profile, model: MacronModel) -> None:
        self._model = model
        self.spellings = WordSpellings(profile, model)
        self._rows = WordCache(self.spellings)

    def respell(self, tokens: Tokens, is_main: np.ndarray, in_main_sentence: np.ndarray) -> Respelling:
        """Only the tokens flagged `is_main` change. Unknown words are guessed at only `in_main_sentence`."""
        rows = self._rows(tokens.words)
        is_main = is_main.copy()
        is_main[_fragments(tokens, rows)] = False
        signs = np.where(is_main, np.ascontiguousarray(rows["sign"])[tokens.word], 0)
        showing = np.flatnonzero(signs)
        counts = np.bincount(
            tokens.document[showing] * np.int64(len(Sign)) + signs[showing],
            None,
            (len(tokens.documents) - 1) * len(Sign),
        )
        _, bare, macrons, substitutes, doubles = counts.reshape(-1, len(Sign)).T
        marked = macrons + substitutes + doubles
        share = marked / np.maximum(marked + bare, 1)
        consistent = share >= CONSISTENT
        doubling = doubles > macrons + substitutes

        changeable = (rows["options"] > 0) | rows["substituted"] | rows["merges"]
        chosen = np.flatnonzero(is_main & changeable[tokens.word])
        word, document, at_home = tokens.word[chosen], tokens.document[chosen], in_main_sentence[chosen]
        choice = np.where(rows["substituted"][word], MARKED, WRITTEN)
        # In well-macronised text, a name with double vowels is its owners' choice.
        keeps_names = consistent & (macrons >= NAME_RATIO * doubles)
        as_chosen = keeps_names[document] & (rows["context"]["capital"] > 0)[word]
        certain = (rows["merges"] & ~rows["merge_is_guess"])[word]
        merges = np.where(certain, ~as_chosen, rows["merges"][word] & (doubling & (share > 0.5))[document])
        choice[merges] = MERGED
        restores = (rows["options"][word] > 0) & ~consistent[document] & ~merges & (at_home | ~rows["is_guess"][word])
        choice[restores] = RESTORED
        open_ = np.flatnonzero(restores & (rows["options"][word] > 1))
        choice[open_] += self._choose(tokens, rows, chosen[open_], share[document[open_]])

        pairs, form = np.unique(word * np.int64(rows["forms"].shape[1]) + choice, return_inverse=True)
        pair_word, pair_choice = np.divmod(pairs, rows["forms"].shape[1])
        forms = rows["forms"][pair_word, pair_choice]
        predicted = (pair_choice >= RESTORED) & (forms != rows["forms"][pair_word, MARKED])
        labels = np.select([predicted, forms != rows["forms"][pair_word, WRITTEN]], [PREDICTED, CONVERTED], ATTESTED)[
            form
        ]
        spelling = np.zeros(len(tokens), np.uint8)
        spelling[chosen] = labels
        convention = np.select([marked == 0, ~consistent, doubling, substitutes > macrons], [0, 1, 4, 3], 2)
        differs = labels != ATTESTED
        return Respelling(chosen[differs], form[differs], forms.tolist(), spelling, convention, marked)

    def _choose(self, tokens: Tokens, rows: np.ndarray, chosen: np.ndarray, marked_share: np.ndarray) -> np.ndarray:
        context, names, priors = (np.ascontiguousarray(rows[name]) for name in ("context", "names", "priors"))
        adds_marks = rows["forms"][:, RESTORED:] != rows["forms"][:, MARKED, None]
        best = np.empty(len(chosen), np.int64)
        for first in range(0, len(chosen), _CHUNK):
            part = slice(first, first + _CHUNK)
            word = tokens.word[chosen[part]]
            features = context_features(tokens, context, chosen[part])
            scores = chooser.score(self._model.context_weights, features, names[word]) + priors[word]
            # The more a writer marks, the likelier that a bare vowel is meant.
            best[part] = (scores + adds_marks[word] * np.log1p(-marked_share[part, None])).argmax(axis=1)
        return best
