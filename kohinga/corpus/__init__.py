"""Asking a built corpus things."""

from kohinga.corpus.corpus import Corpus
from schemas.paths import AnyPath

__all__ = ["Corpus", "open"]


def open(folder: AnyPath) -> Corpus:
    """The corpus that `kohinga build` made in `folder`."""
    return Corpus(folder)
