"""Quick work on text in memory, with the same functions that the pipeline calls."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import overload

from schemas.errors import check_choice
from schemas.paths import AnyPath, Paths, paths_of
from schemas.records import Layout
from transforms.cleaning.normaliser import Normaliser
from transforms.cores import in_parallel
from transforms.loading import load_annotator, load_normaliser
from transforms.models import Annotator
from transforms.profile import BUNDLED, DEFAULT_LANGUAGE, load_profile
from transforms.text.batching import batches_of
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens

_TOKENS_A_RUN = 500_000
SPELLINGS = ("macron", "double-vowel")


def _version(folder: Path) -> tuple[tuple[str, int], ...]:
    """So that a model retrained in place is loaded again."""
    return tuple((file.name, file.stat().st_mtime_ns) for file in sorted(folder.iterdir()))


def normaliser_of(language: AnyPath) -> Normaliser:
    if language == DEFAULT_LANGUAGE:  # Looking at the disk would double the time of a call on one line.
        return load_normaliser(BUNDLED / DEFAULT_LANGUAGE, None)
    folder = load_profile(str(language)).folder.resolve()
    return load_normaliser(folder, _version(folder))


def annotators_of(language: AnyPath, models: Paths | None) -> list[Annotator]:
    names = None if models is None else [str(path.absolute() if path.exists() else path) for path in paths_of(models)]
    folders = load_profile(str(language)).annotator_folders(names)
    return [load_annotator(folder.resolve(), _version(folder)) for folder in folders]


@overload
def identify(text: str, *, language: AnyPath = ...) -> str: ...
@overload
def identify(text: list[str], *, language: AnyPath = ...) -> list[str]: ...
def identify(text: str | list[str], *, language: AnyPath = DEFAULT_LANGUAGE) -> str | list[str]:
    """The BCP 47 code of a text's language, or of each text in a list; `und` where it cannot be told."""
    if isinstance(text, str):
        return identify([text], language=language)[0]
    normaliser = normaliser_of(language)
    return [code for batch in batches_of(list(text)) for code in normaliser.identify(batch)]


@overload
def macronise(text: str, *, to: str = ..., language: AnyPath = ...) -> str: ...
@overload
def macronise(text: list[str], *, to: str = ..., language: AnyPath = ...) -> list[str]: ...
def macronise(text: str | list[str], *, to: str = "macron", language: AnyPath = DEFAULT_LANGUAGE) -> str | list[str]:
    """A document, or each in a list, in standard spelling. Its lines and spaces stay as they are."""
    if isinstance(text, str):
        return macronise([text], to=to, language=language)[0]
    check_choice("a spelling", to, SPELLINGS)
    normaliser, results = normaliser_of(language), []
    for batch in batches_of(list(text)):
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
    return b"".join(tagged_runs(text, models, tokenised, language)).decode()


def tagged_runs(
    text: str, models: Sequence[AnyPath] | None, tokenised: bool, language: AnyPath
) -> Iterator[memoryview]:
    """In UTF-8, and a run of sentences at a time, so that a book takes little memory."""
    import pyarrow as pa

    from transforms.annotation import annotate, word_columns
    from transforms.sinks.conllu import as_conllu

    with ThreadPoolExecutor(1) as thread:  # Much of loading is unpacking, which needs no lock.
        if models is None:
            thread.submit(normaliser_of, language)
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
    if not len(tokens):
        return iter(())
    known = word_columns(normaliser_of(language), tokens, lang) if lang is not None else {}
    columns = known | annotate(annotators, tokens, known)

    def written(sentences: tuple[int, int]) -> memoryview:
        own, ids = slice(*tokens.sentences[list(sentences)].tolist()), pa.array(str(n + 1) for n in range(*sentences))
        return as_conllu(tokens.run(*sentences), {name: column[own] for name, column in columns.items()}, ids)

    return in_parallel(written, tokens.runs(_TOKENS_A_RUN))
