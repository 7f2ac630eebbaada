"""Spellings that differ only in case, accents or the shape of a mark, made equal."""

import unicodedata

APOSTROPHES = "'’‘ʻʼꞌʾ`´"
HYPHENS = "-‐‑"


def fold_character(character: str) -> str:
    """Lower case, with no accent on a Latin letter. One character in, one out."""
    if character in APOSTROPHES:
        return "'"
    if character in HYPHENS:
        return "-"
    lower = character.lower()[0]
    base = unicodedata.normalize("NFD", lower)[0]
    return base if base.isascii() else lower


class _Folds(dict[int, str]):
    def __missing__(self, point: int) -> str:
        self[point] = fold_character(chr(point))
        return self[point]


_FOLDS = _Folds()


def fold(text: str) -> str:
    """`Ōtaki`, `Ötaki` and `OTAKI` all give `otaki`. The length never changes."""
    return text.lower() if text.isascii() and "`" not in text else text.translate(_FOLDS)
