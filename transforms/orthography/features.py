"""What the macron restorer looks at: the letters round a vowel, and the words round a word."""

from zlib import crc32

import numpy as np

from transforms.orthography.chooser import combine
from transforms.text.characters import Characters
from transforms.text.tokens import Tokens

_REACH = 7
_WINDOWS = [(left, right) for left in range(_REACH + 1) for right in range(_REACH + 1) if left + right <= _REACH + 2]
CONTEXT = np.dtype([(name, np.uint32) for name in ("word", "kind", "ending", "particle", "capital")])
_EDGE = 1


def name_of(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass")) or 1


def letter_features(words: list[str], which: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Every window of letters round letter `places[i]` of `words[which[i]]`."""
    edge = " " * _REACH
    padded = Characters.of([f"{edge}{word}{edge}" for word in words])
    centre = padded.offsets[which] + _REACH + places
    lefts, rights = [combine(1, padded.points[centre])], [combine(2, np.zeros_like(centre))]
    for step in range(1, _REACH + 1):
        lefts.append(combine(lefts[-1], padded.points[centre - step]))
        rights.append(combine(rights[-1], padded.points[centre + step]))
    length = np.diff(padded.offsets)[which]
    windows = [combine(lefts[left], rights[right]) for left, right in _WINDOWS]
    return np.column_stack([*windows, combine(3, length, places), combine(lefts[1], length, places)])


def context_row(key: str, capital: bool, word_class: int, is_particle: bool) -> tuple[int, ...]:
    """A word as its neighbours see it. Its kind is itself for a particle or punctuation, or else its class."""
    word = name_of("0" if key[:1].isdigit() else key)
    closed = is_particle or not key[:1].isalpha()
    kind = word if closed else 2 + 2 * word_class + (capital and not word_class)
    return word, kind, name_of(key[-3:]), word if closed else 0, capital


def context_features(tokens: Tokens, rows: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Features of the tokens numbered `chosen`, within their sentences, from a `CONTEXT` row for each word."""
    sentence = tokens.sentence[chosen]
    first, last = tokens.sentences[sentence], tokens.sentences[sentence + 1]
    columns = {
        name: np.append(rows[name], np.uint32(_EDGE)) for name in ("word", "kind", "ending", "particle", "capital")
    }
    near = {}
    for step in range(-5, 5):
        places = chosen + step
        near[step] = np.where((places >= first) & (places < last), tokens.word.take(places, mode="clip"), len(rows))
    w, k, p = ({step: columns[name][words] for step, words in near.items()} for name in ("word", "kind", "particle"))
    capital = [columns["capital"][near[step]] for step in (-1, 0, 1)]
    before = [np.zeros(len(chosen), np.uint32)] * 2  # The two nearest particles.
    for step in range(-5, 0):
        before = [np.where(p[step], p[step], before[0]), np.where(p[step], before[0], before[1])]
    after = np.zeros(len(chosen), np.uint32)
    for step in range(4, 0, -1):
        after = np.where(p[step], p[step], after)
    templates = [
        (k[0],), (w[-1],), (w[1],), (w[-2],), (w[2],), (k[-1],), (k[1],), (k[-2],), (k[2],), (k[-3],),
        (w[-2], w[-1]), (w[1], w[2]), (w[-1], w[1]), (k[-2], k[-1]), (k[1], k[2]), (k[-1], k[1]),
        (p[-1], p[1], p[2]), (p[-2], p[-1], p[1]), (p[-3], p[-2], p[-1]), (p[1], p[2], p[3]),
        (k[-1], w[1]), (w[-1], k[1]),
        (before[0],), (before[0], before[1]), (after,), (before[0], after), tuple(capital),
        (columns["ending"][near[-1]],), (columns["ending"][near[1]],), (p[1], w[2]),
    ]  # fmt: skip
    return np.column_stack([combine(number + 10, *parts) for number, parts in enumerate(templates)])
