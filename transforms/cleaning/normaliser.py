"""Repair, language and spelling in one pass: what the pipeline and the quick commands share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from transforms.language.identifier import Identifier, Languages
from transforms.orthography.lexicon import Lexicon
from transforms.orthography.macron_model import MacronModel
from transforms.orthography.repair import Repairer
from transforms.orthography.speller import ATTESTED, CONVERTED, Speller
from transforms.orthography.vowels import Vowels
from transforms.orthography.word_keys import WordKeys
from transforms.profile import Profile
from transforms.text.characters import Characters
from transforms.text.rewriting import rewrite
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens
from transforms.text.word_cache import PooledWordCache


@dataclass(frozen=True)
class Normalised:
    text: Characters
    tokens: Tokens
    original_start: np.ndarray
    original_end: np.ndarray
    spelling: np.ndarray
    languages: Languages
    convention: np.ndarray
    marked_words: np.ndarray


class Normaliser:
    def __init__(self, profile: Profile, macrons: Path | None = None) -> None:
        self.profile = profile
        self.identifier = Identifier(profile)
        self._vowels = Vowels(profile)
        self._model = MacronModel.load(macrons or profile.model("macrons"), self._vowels)
        letters = profile.long_vowels + "".join(profile.substitutes)
        self._repairer = Repairer(self._model.lexicon, letters, self.identifier.frequencies)
        self._speller = Speller(profile, self._model)

    @property
    def lexicon(self) -> Lexicon:
        return self._model.lexicon

    @cached_property
    def keys(self) -> PooledWordCache:
        keys = WordKeys(self.profile, self._model)
        return PooledWordCache(lambda words, pool: pool.numbers(keys(words).ravel()).reshape(-1, 3, 2))

    def repaired(self, texts: Sequence[str]) -> Characters:
        return self._repairer.repair(texts).text

    def identify(self, texts: Sequence[str]) -> list[str]:
        return self.identifier.label(tokenise(self.repaired(texts))).document

    def normalise(self, texts: Sequence[str], layouts: Sequence[str] | None = None) -> Normalised:
        """Each text is a document. With no `Layout`s, lines and white space stay as they are."""
        edited = self._repairer.repair(texts, layouts)
        tokens = tokenise(edited.text)
        languages = self.identifier.label(tokens)
        in_main_sentence = (languages.sentence == languages.main)[tokens.sentence]
        respelt = self._speller.respell(tokens, languages.token == languages.main, in_main_sentence)
        start, end = edited.original_spans(tokens)
        spelling = respelt.spelling
        spelling[(spelling == ATTESTED) & (end - start != tokens.end - tokens.start)] = CONVERTED
        text, tokens = rewrite(edited.text, tokens, respelt.changed, respelt.form, respelt.forms)
        return Normalised(text, tokens, start, end, spelling, languages, respelt.convention, respelt.marked_words)

    def double_vowels(self, text: Characters, tokens: Tokens, is_main: np.ndarray) -> tuple[Characters, Tokens]:
        """Standard text, with the main language's macrons written as double vowels."""
        forms = [word if word.isascii() else self._vowels.doubled(word) for word in tokens.words]
        differs = np.array([form != word for form, word in zip(forms, tokens.words, strict=True)], np.bool_)
        changed = np.flatnonzero(is_main & differs[tokens.word])
        return rewrite(text, tokens, changed, tokens.word[changed], forms)
