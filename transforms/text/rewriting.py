"""Putting new forms in the place of tokens, throughout a batch."""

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
    new = Characters.of(forms)
    growth = np.zeros(len(tokens), np.int32)
    growth[changed] = np.diff(new.offsets)[form] - (tokens.end - tokens.start)[changed]
    base = text.offsets[tokens.document[changed]]
    start, end, offsets = tokens.start, tokens.end, text.offsets
    if growth.any():
        shift = offsets_of(growth)
        offsets = offsets + shift[tokens.documents]
        start = (start + shift[:-1] - shift[tokens.documents[tokens.document]]).astype(np.int32)
        end = start + (tokens.end - tokens.start) + growth
    points = np.empty(offsets[-1], np.uint32)
    _splice(
        text.points, base + tokens.start[changed], base + tokens.end[changed], new.points, new.offsets, form, points
    )
    numbers = dict(zip(tokens.words, range(len(tokens.words)), strict=True))
    word = tokens.word.copy()
    word[changed] = np.array([numbers.setdefault(written, len(numbers)) for written in forms], np.int32)[form]
    return Characters(points, offsets), Tokens(Words(numbers), word, start, end, tokens.sentences, tokens.documents)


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
