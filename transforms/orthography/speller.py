"""Each document's spelling convention, and each of its words in the standard one."""

from dataclasses import dataclass

import numpy as np

from transforms.arrays import compact
from transforms.orthography import chooser
from transforms.orthography.features import context_features
from transforms.orthography.macron_model import MacronModel
from transforms.orthography.word_spellings import FORMS, HYPHEN, MARKED, MERGED, RESTORED, WRITTEN, Sign, WordSpellings
from transforms.profile import Profile
from transforms.text.tokens import Tokens
from transforms.text.word_cache import PooledWordCache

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


def _of_tokens(values: np.ndarray, word: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values).take(word, axis=0)


def _fragments(tokens: Tokens, rows: np.ndarray) -> np.ndarray:
    """Unmarked tokens that are no whole word: `U.S.`, `No. 3`, and the halves of a word broken at a line end."""
    marks = _of_tokens(rows["punctuation"], tokens.word)
    after = np.flatnonzero(marks[1:]) + 1
    after = after[tokens.start[after] == tokens.end[after - 1]]
    before = after - 1
    initial = (tokens.end[before] - tokens.start[before] <= 2) & (rows["context"]["capital"][tokens.word[before]] > 0)
    hyphens = after[marks[after] == HYPHEN]
    second = hyphens[hyphens + 1 < tokens.documents[tokens.document[hyphens] + 1]] + 1
    found = np.concatenate([before[initial], hyphens - 1, second])
    return found[rows["sign"][tokens.word[found]] <= Sign.BARE]


class Speller:
    def __init__(self, profile: Profile, model: MacronModel) -> None:
        self._model = model
        self._rows = PooledWordCache(WordSpellings(profile, model))

    def respell(self, tokens: Tokens, is_main: np.ndarray, in_main_sentence: np.ndarray) -> Respelling:
        """Only the tokens flagged `is_main` change. Unknown words are guessed at only `in_main_sentence`."""
        rows, pool = self._rows(tokens.words)
        is_main = is_main.copy()
        is_main[_fragments(tokens, rows)] = False
        signs = _of_tokens(rows["sign"], tokens.word) * is_main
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

        converts = _of_tokens(rows["substituted"] | rows["merges"], tokens.word)
        restorable = _of_tokens(rows["options"] > 0, tokens.word) & np.repeat(~consistent, np.diff(tokens.documents))
        chosen = np.flatnonzero(is_main & (converts | restorable))
        word, document = tokens.word[chosen], tokens.document[chosen]
        choice = _of_tokens(np.where(rows["substituted"], MARKED, WRITTEN), word)
        # In well-macronised text, a name with double vowels is its owners' choice.
        keeps_names = consistent & (macrons >= NAME_RATIO * doubles)
        as_chosen = keeps_names[document] & _of_tokens(rows["context"]["capital"] > 0, word)
        trusts_guesses = (doubling & (share > 0.5))[document]
        merges = _of_tokens(rows["merges"], word) & np.where(
            _of_tokens(rows["merge_is_guess"], word), trusts_guesses, ~as_chosen
        )
        choice[merges] = MERGED
        restores = restorable[chosen] & ~merges & (in_main_sentence[chosen] | ~_of_tokens(rows["is_guess"], word))
        choice[restores] = RESTORED
        open_ = np.flatnonzero(restores & _of_tokens(rows["options"] > 1, word))
        choice[open_] += self._choose(tokens, rows, chosen[open_], share[document[open_]])

        pairs, form = compact(word * np.int64(FORMS) + choice, len(rows) * FORMS)
        pair_word, pair_choice = np.divmod(pairs, FORMS)
        numbers = rows["forms"][pair_word, pair_choice]
        predicted = (pair_choice >= RESTORED) & (numbers != rows["forms"][pair_word, MARKED])
        converted = numbers != rows["forms"][pair_word, WRITTEN]
        labels = np.select([predicted, converted], [PREDICTED, CONVERTED], ATTESTED).take(form)
        forms = [pool.texts[number] for number in numbers.tolist()]
        spelling = np.zeros(len(tokens), np.uint8)
        spelling[chosen] = labels
        convention = np.select([marked == 0, ~consistent, doubling, substitutes > macrons], [0, 1, 4, 3], 2)
        differs = labels != ATTESTED
        return Respelling(chosen[differs], form[differs], forms, spelling, convention, marked)

    def _choose(self, tokens: Tokens, rows: np.ndarray, chosen: np.ndarray, marked_share: np.ndarray) -> np.ndarray:
        context, names, priors = (np.ascontiguousarray(rows[name]) for name in ("context", "names", "priors"))
        adds_marks = rows["forms"][:, RESTORED:] != rows["forms"][:, MARKED, None]
        best = np.empty(len(chosen), np.int64)
        for first in range(0, len(chosen), _CHUNK):
            part = slice(first, first + _CHUNK)
            word = tokens.word[chosen[part]]
            features = context_features(tokens, context, chosen[part])
            scores = chooser.score(self._model.context_weights, features, names.take(word, axis=0)) + priors.take(
                word, axis=0
            )
            # The more a writer marks, the likelier that a bare vowel is meant.
            best[part] = (scores + adds_marks.take(word, axis=0) * np.log1p(-marked_share[part, None])).argmax(axis=1)
        return best
