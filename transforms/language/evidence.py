"""What one word, out of context, says about the language around it."""

import re
import unicodedata

import numpy as np

from transforms.arrays import offsets_of
from transforms.language.word_model import WordModel
from transforms.text.folding import fold

BORROWED = 0.02  # The share of a sentence's words that come from another language.
NAME_FLOOR = 0.15  # A name may turn up in any language, so it counts against none by more than this ratio.
ILL_FORMED_COST = 3.0  # Against the main language, for a word that its sounds cannot make.
DISTINCT = 5.5  # Log odds from which a word is the main language's and not the contact language's.
AMBIGUOUS_FREQUENCY, AMBIGUOUS_WEIGHT = 3e-5, 0.5  # A word this common in both languages is left to its context.
MISREAD_WEIGHT = 0.15  # An unlisted word may be the main language's, misread.
CLIP = 10.0
SHARED_FREQUENCY, SHARED_DISCOUNT = 1e-4, 0.6

TRAITS = np.dtype(
    [
        ("odds", np.float32),  # That the word is the main language's and not the contact language's.
        *(
            (flag, np.bool_)
            for flag in ("is_word", "capital", "distinct", "ambiguous", "claimed", "garbled", "stop", "foreign_name")
        ),
    ],
    align=True,
)

_WORD = re.compile(r"'?[^\W\d_]+(?:[-']+[^\W\d_]*)*")
_MISREAD_WORD = re.compile(r"[^\W_]*[^\W\d_]{2}[^\W_]*")


def pieces_of(word: str) -> list[str]:
    """The folded parts that a token is scored by: none for numbers, punctuation, links and mentions."""
    folded = fold(word.removeprefix("#"))
    if folded.isalpha():
        return [folded]
    # Many scripts write their vowels as marks, which are not letters to a pattern.
    letters = folded if folded.isascii() else "".join(c for c in folded if unicodedata.category(c)[0] != "M")
    if not _WORD.fullmatch(letters):
        return []
    return [piece for piece in folded.split("-") if piece.strip("'")]


class Evidence:
    """For each word: `scores` for each language of its sentence, where it is `listed`, and its `traits`."""

    def __init__(self, model: WordModel, main: int, contact: int, well_formed: re.Pattern[str]) -> None:
        self._model, self._main, self._contact, self._well_formed = model, main, contact, well_formed
        count = len(model.languages)
        self._row = np.dtype([("traits", TRAITS), ("scores", np.float32, count + 1), ("listed", np.bool_, count)], True)

    def __call__(self, words: list[str]) -> np.ndarray:
        rows = np.zeros(len(words), self._row)
        pieces = [pieces_of(word) for word in words]
        is_word = np.fromiter(map(bool, pieces), np.bool_, len(words))
        others = [words[i] for i in np.flatnonzero(~is_word).tolist()]
        rows["traits"]["garbled"][~is_word] = [bool(_MISREAD_WORD.fullmatch(word)) for word in others]
        rows["traits"]["stop"][~is_word] = [word[:1] in ".!?…:" for word in others]
        if is_word.any():
            chosen = np.flatnonzero(is_word).tolist()
            rows[is_word] = self._weigh([words[i] for i in chosen], [pieces[i] for i in chosen])
        return rows

    def _weigh(self, words: list[str], pieces: list[list[str]]) -> np.ndarray:
        main, contact = self._main, self._contact
        flat = [piece for parts in pieces for piece in parts]
        starts = offsets_of([len(parts) for parts in pieces])[:-1]
        logs, listed = self._model.log_probabilities(flat)
        ill_formed = np.array([not self._well_formed.fullmatch(piece) for piece in flat])
        logs[:, main] -= ILL_FORMED_COST * ill_formed
        # A related language needs words of its own: its small, narrow sample overrates those that it shares.
        lead = np.maximum(logs - logs[:, [main]], 0) * ~ill_formed[:, None]
        lead[:, contact] = 0
        lead[:, :-1] *= SHARED_DISCOUNT * (logs[:, [main]] > np.log(SHARED_FREQUENCY))
        logs -= lead
        logs, ill_formed = np.add.reduceat(logs, starts), np.logical_or.reduceat(ill_formed, starts)

        rows = np.zeros(len(words), self._row)
        rows["listed"] = listed = np.logical_and.reduceat(listed, starts)
        traits = rows["traits"]
        traits["is_word"] = True
        traits["capital"] = capital = np.array([not word.islower() for word in words])
        rows["scores"] = self._scores(logs, capital)
        odds = logs[:, main] - logs[:, contact]
        traits["distinct"] = odds > DISTINCT
        traits["ambiguous"] = ambiguous = (
            ~ill_formed & (logs[:, contact] > np.log(AMBIGUOUS_FREQUENCY)) & (odds <= DISTINCT)
        )
        odds[ambiguous] *= AMBIGUOUS_WEIGHT
        odds[ill_formed & ~listed[:, contact] & ~capital] *= MISREAD_WEIGHT
        traits["foreign_name"] = ill_formed & capital
        odds[ill_formed & capital] = -CLIP
        traits["odds"] = np.clip(odds, -CLIP, CLIP)
        # A length mark on one of the main language's words settles it, whatever stands around it.
        traits["claimed"] = np.array([not word.isascii() for word in words]) & ~ill_formed & listed[:, main]
        return rows

    def _scores(self, logs: np.ndarray, capital: np.ndarray) -> np.ndarray:
        likelihoods = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -30))
        anywhere, main, contact = likelihoods.mean(axis=1), likelihoods[:, self._main], likelihoods[:, self._contact]
        likelihoods = np.column_stack([likelihoods, (main + contact) / 2])
        lenders = np.repeat((contact + anywhere)[:, None] / 2, likelihoods.shape[1], axis=1)
        lenders[:, self._contact] = (main + anywhere) / 2
        lenders[capital] = NAME_FLOOR / BORROWED
        return np.log((likelihoods + BORROWED * lenders) / 2)
