"""Copies of the training sentences without accents, so that a CRF tags unmarked text well."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from transforms.tagging.labelled import Sentence
from transforms.text.folding import fold


def unmarked_copies(sentences: Sequence[Sentence]) -> list[Sentence]:
    copies = map(without_accents, sentences)
    return [copy for copy, sentence in zip(copies, sentences, strict=True) if copy.forms != list(sentence.forms)]


def without_accents(sentence: Sentence) -> Sentence:
    return replace(sentence, forms=[form if form.isascii() else "".join(map(_bare, form)) for form in sentence.forms])


def _bare(character: str) -> str:
    return unicodedata.normalize("NFD", character)[0] if fold(character).isascii() else character
