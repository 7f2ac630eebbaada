"""Labels a batch's documents, sentences and words."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from schemas.errors import UsageError
from transforms.arrays import owners_of, sums_by
from transforms.language import decoding
from transforms.language.evidence import Evidence
from transforms.language.outside import ask_langid
from transforms.language.word_model import OTHER, WordModel
from transforms.profile import Profile
from transforms.text.folding import fold
from transforms.text.tokens import Tokens
from transforms.text.word_cache import WordCache

MAIN_SHARE = 0.4  # From this share of its words, a document is in the main language.
# A document in the contact language is still wanted if it holds a passage in the main one.
PASSAGE_WORDS, PASSAGE_SHARE = 12, 0.2
LONE_WORD_MARGIN = 1.5  # Log odds over the runner-up that one word needs to name a language.
# langid is asked about text that fits our best language little better, word for word, than all of them pooled.
POOR_FIT, LANGID_WORDS, LANGID_TOKENS = 1.5, 4, 200
LANGID_QUALITY = 0.75  # And only if many of its words are new to us.


@dataclass(frozen=True)
class Languages:
    codes: list[str]  # What the numbers in `token` and `sentence` stand for.
    main: int
    token: np.ndarray  # -1 for what is not a word.
    sentence: np.ndarray
    document: list[str]
    wanted: np.ndarray  # Whether each document belongs in a corpus of the main language.
    words: np.ndarray
    main_share: np.ndarray
    quality: np.ndarray  # The share of each document's words that look rightly read; NaN if it has none.


class Identifier:
    def __init__(self, profile: Profile, model: Path | None = None) -> None:
        folder = model or profile.identifier
        self._model = WordModel.load(folder)
        self.codes = self._model.languages
        for code in (profile.code, profile.contact_language):
            if code not in self.codes[:-1]:
                raise UsageError(f"the language model in {folder} does not know {code!r}; see `kohinga train language`")
        self.main, self._contact = self.codes.index(profile.code), self.codes.index(profile.contact_language)
        self._evidence = WordCache(Evidence(self._model, self.main, self._contact, profile.word))

    def frequencies(self, words: list[str]) -> list[float]:
        """Each word's share of running text, in the main or the contact language, whichever is greater."""
        listed = self._model.frequencies([fold(word) for word in words])
        return listed[:, [self.main, self._contact]].max(axis=1).tolist()

    def label(self, tokens: Tokens) -> Languages:
        rows = self._evidence(tokens.words)
        scores, traits = np.ascontiguousarray(rows["scores"]), np.ascontiguousarray(rows["traits"])
        distinct = np.ascontiguousarray(traits["distinct"])
        pair = self.main, self._contact
        totals = decoding.score_sentences(tokens.word, tokens.sentences, scores, distinct, *pair)
        sentence = decoding.label_sentences(totals, tokens.document_sentences, *pair)
        token = decoding.label_words(tokens.word, tokens.sentences, sentence, traits, *pair)

        count, document = len(tokens.documents) - 1, owners_of(tokens.document_sentences)
        sentence_words = sums_by(tokens.sentences, token >= 0)
        by_language = np.bincount(
            document * np.int64(len(self.codes)) + sentence, sentence_words, count * len(self.codes)
        )
        by_language = by_language.reshape(count, len(self.codes))
        words = by_language.sum(axis=1).astype(np.int32)
        share = by_language[:, self.main] / np.maximum(words, 1)
        winner = np.where(share >= MAIN_SHARE, self.main, by_language.argmax(axis=1))
        ranked = np.sort(totals[(words[document] == 1) & (sentence_words == 1)], axis=1)
        undecided = words == 0
        undecided[words == 1] = ranked[:, -1] - ranked[:, -2] < LONE_WORD_MARGIN
        names = np.array(self.codes, object)[np.where(undecided, self.codes.index(OTHER), winner)].tolist()
        quality = self._quality(tokens, rows, token)
        fit = np.bincount(document, totals[np.arange(len(totals)), sentence] - totals[:, -1], count)
        doubtful = (
            (winner != self.main) & (fit < POOR_FIT * words) & (words >= LANGID_WORDS) & (quality < LANGID_QUALITY)
        )
        asked = np.flatnonzero(doubtful | (winner == self.codes.index(OTHER)))  # A line of Chinese is one word here.
        spans = zip(tokens.documents[asked].tolist(), tokens.documents[asked + 1].tolist(), strict=True)
        openings = (tokens.word[first : min(last, first + LANGID_TOKENS)].tolist() for first, last in spans)
        texts = [" ".join(map(tokens.words.__getitem__, opening)) for opening in openings]
        for number, code in zip(asked.tolist(), ask_langid(texts), strict=True):
            if code not in self.codes or code == self.codes[self._contact]:
                names[number] = code

        passage = (by_language[:, self.main] >= PASSAGE_WORDS) | (share >= PASSAGE_SHARE)
        wanted = ~undecided & ((winner == self.main) | ((winner == self._contact) & passage))
        main_share = sums_by(tokens.documents, token == self.main) / np.maximum(words, 1)
        return Languages(self.codes, self.main, token, sentence, names, wanted, words, main_share, quality)

    @staticmethod
    def _quality(tokens: Tokens, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        listed = np.ascontiguousarray(rows["listed"])[tokens.word, labels]
        # An unlisted name proves nothing either way.
        traits = rows["traits"]
        judged = ((traits["is_word"] & ~traits["capital"]) | traits["garbled"])[tokens.word] | listed
        good, total = sums_by(tokens.documents, listed), sums_by(tokens.documents, judged)
        return np.where(total > 0, good / np.maximum(total, 1), np.nan)
