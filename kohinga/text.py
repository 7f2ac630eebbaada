"""Quick work on text in memory, with the same functions that the pipeline calls."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import overload

from schemas.errors import UsageError
from schemas.records import Layout
from transforms import models as model_store
from transforms.normaliser import Normaliser
from transforms.profile import DEFAULT_LANGUAGE, load_profile
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens

AnyPath = str | PathLike[str]
SPELLINGS = ("macron", "double-vowel")
_BATCH_CHARACTERS = 2_000_000


def _version(folder: Path) -> tuple[tuple[str, int], ...]:
    """So that a model retrained in place is loaded again."""
    return tuple((file.name, file.stat().st_mtime_ns) for file in sorted(folder.iterdir())) if folder.is_dir() else ()


@lru_cache(maxsize=4)
def _load_normaliser(language: str, version: object) -> Normaliser:
    return Normaliser(load_profile(language))


def normaliser_of(language: AnyPath) -> Normaliser:
    if language == DEFAULT_LANGUAGE:
        return _load_normaliser(DEFAULT_LANGUAGE, None)
    return _load_normaliser(str(language), (Path.cwd(), _version(Path(language))))


@lru_cache(maxsize=8)
def _load_annotator(folder: Path, version: object) -> model_store.Annotator:
    return model_store.load(folder)


def annotators_of(language: AnyPath, models: AnyPath | Sequence[AnyPath] | None) -> list[model_store.Annotator]:
    given = [models] if isinstance(models, str | PathLike) else models
    names = None if given is None else [str(Path(name).absolute() if Path(name).exists() else name) for name in given]
    folders = load_profile(str(language)).annotator_folders(names)
    return [_load_annotator(folder.resolve(), _version(folder)) for folder in folders]


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    first = size = 0
    for number, text in enumerate(texts):
        size += len(text) + 1
        if size >= _BATCH_CHARACTERS or number == len(texts) - 1:
            yield texts[first : number + 1]
            first, size = number + 1, 0


@overload
def identify(text: str, *, language: AnyPath = ...) -> str: ...
@overload
def identify(text: list[str], *, language: AnyPath = ...) -> list[str]: ...
def identify(text: str | list[str], *, language: AnyPath = DEFAULT_LANGUAGE) -> str | list[str]:
    """The BCP 47 code of a text's language, or of each text in a list; `und` where it cannot be told."""
    if isinstance(text, str):
        return identify([text], language=language)[0]
    normaliser = normaliser_of(language)
    return [code for batch in _batches(list(text)) for code in normaliser.identify(batch)]


@overload
def macronise(text: str, *, to: str = ..., language: AnyPath = ...) -> str: ...
@overload
def macronise(text: list[str], *, to: str = ..., language: AnyPath = ...) -> list[str]: ...
def macronise(text: str | list[str], *, to: str = "macron", language: AnyPath = DEFAULT_LANGUAGE) -> str | list[str]:
    """A document, or each in a list, in standard spelling. Its lines and spaces stay as they are."""
    if isinstance(text, str):
        return macronise([text], to=to, language=language)[0]
    if to not in SPELLINGS:
        raise UsageError(f"there is no spelling called {to!r}; choose from {', '.join(SPELLINGS)}")
    normaliser, results = normaliser_of(language), []
    for batch in _batches(list(text)):
        result = normaliser.normalise(batch)
        standard, is_main = result.text, result.languages.token == result.languages.main
        results += (
            standard if to == "macron" else normaliser.double_vowels(standard, result.tokens, is_main)[0]
        ).strings()
    return results


def tag(
    text: str, *, models: Sequence[AnyPath] | None = None, tokenised: bool = False, language: AnyPath = DEFAULT_LANGUAGE
) -> str:
    """A document as CoNLL-U. `models` are folders to apply in place of the language's own."""
    return "".join(tagged_sentences(text, models, tokenised, language))


def tagged_sentences(text: str, models: Sequence[AnyPath] | None, tokenised: bool, language: AnyPath) -> Iterator[str]:
    from transforms.annotation import annotate, word_columns
    from transforms.sinks import conllu

    annotators = annotators_of(language, models)
    lang = None
    if tokenised:
        tokens = Tokens.of_sentences([re.findall(r"[^ \t\r]+", line) for line in text.split("\n")], one_document=True)
        if models is None:
            lang = normaliser_of(language).identifier.label(tokens).token
    elif models is None:
        result = normaliser_of(language).normalise([text], [Layout.PROSE])
        tokens, lang = result.tokens, result.languages.token
    else:  # The models may be for any language, so its spelling is left alone.
        tokens = tokenise([unicodedata.normalize("NFC", text)])
    if len(tokens):
        known = word_columns(normaliser_of(language), tokens, lang) if lang is not None else {}
        yield from conllu.sentences(tokens, known | annotate(annotators, tokens, known))
