"""Putting new forms in the place of tokens or other spans, throughout a batch."""

from collections.abc import Sequence

import numpy as np

from transforms.arrays import offsets_of
from transforms.kernels import kernel
from transforms.text.characters import Characters, Words
from transforms.text.tokens import Tokens


def rewrite(
    text: Characters, tokens: Tokens, changed: np.ndarray, form: np.ndarray, forms: Sequence[str]
) -> tuple[Characters, Tokens]:
    """Token `changed[i]` becomes `forms[form[i]]`. `changed` is in order."""
    if not len(changed):
        return text, tokens
    new, base = Characters.of(forms), text.offsets[tokens.document[changed]]
    text = splice(text, base + tokens.start[changed], base + tokens.end[changed], form, new)
    start, end = tokens.start, tokens.end
    if (gains := np.diff(new.offsets)[form] - (end[changed] - start[changed])).any():
        growth = np.zeros(len(tokens), np.int32)
        growth[changed] = gains
        shift = np.cumsum(growth, dtype=np.int32)
        shift -= np.repeat(np.append(np.int32(0), shift)[tokens.documents[:-1]], np.diff(tokens.documents))
        start, end = start + shift - growth, end + shift
    numbers = dict(zip(tokens.words, range(len(tokens.words)), strict=True))
    word = tokens.word.copy()
    word[changed] = np.array([numbers.setdefault(written, len(numbers)) for written in forms], np.int32)[form]
    return text, Tokens(Words(numbers), word, start, end, tokens.sentences, tokens.documents)


def splice(text: Characters, start: np.ndarray, end: np.ndarray, form: np.ndarray, forms: Characters) -> Characters:
    """Points `start[i]` to `end[i]` become string `form[i]` of `forms`. The spans are in order, and none is empty."""
    growth = offsets_of(np.diff(forms.offsets)[form] - (end - start))
    offsets = text.offsets + growth[np.searchsorted(start, text.offsets)]
    points = np.empty(offsets[-1], np.uint32)
    _splice(text.points, start, end, forms.points, forms.offsets, form.astype(np.int64, copy=False), points)
    return Characters(points, offsets)


@kernel
def _splice(
    old: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    new: np.ndarray,
    offsets: np.ndarray,
    form: np.ndarray,
    out: np.ndarray,
) -> None:
    read = written = 0
    for change in range(len(start) + 1):
        for i in range(read, start[change] if change < len(start) else len(old)):
            out[written] = old[i]
            written += 1
        if change < len(start):
            for i in range(offsets[form[change]], offsets[form[change] + 1]):
                out[written] = new[i]
                written += 1
            read = end[change]
