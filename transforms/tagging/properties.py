"""What a tagger can know about a word on its own, worked out for many words at once.

Stored models name these properties, so the meaning of a name never changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from transforms.arrays import offsets_of, owners_of, ranges, sums_by
from transforms.kernels import kernel
from transforms.tagging.lexicon import Lexicon
from transforms.text.characters import Characters, CharacterTable, hashes_of
from transforms.text.folding import fold_character

# Runs of letters are taken from this much of a word, so that a line of OCR debris costs no more than a long word.
LONGEST_WORD = 40


def _shape_of(character: str) -> int:
    if character.isdigit():
        return ord("9")
    if character.isalpha():
        return ord("A" if character.isupper() else "a")
    return ord(fold_character(character))


_fold = CharacterTable(lambda character: ord(fold_character(character)))
_lower = CharacterTable(lambda character: ord(character.lower()[0]))
_shape = CharacterTable(_shape_of)


@dataclass(frozen=True)
class Values:
    """Word `owner[i]` has the value `text[i]`, with the strength `amount[i]`. A word may have none, or several."""

    owner: np.ndarray
    text: Characters
    amount: np.ndarray

    def hash_of_each(self, words: int) -> np.ndarray:
        """For a property with one value at most. A word with none gets the hash of the empty string."""
        hashes = np.repeat(hashes_of([""]), words)
        hashes[self.owner] = self.text.hashes()
        return hashes

    def text_of_each(self, words: int) -> list[str]:
        texts = dict(zip(self.owner.tolist(), self.text.strings(), strict=True))
        return [texts.get(word, "") for word in range(words)]


class Properties:
    """`properties["suffix3"]` is that property of each word. The empty word stands for the edge of a sentence."""

    def __init__(self, words: Sequence[str], lexicon: Lexicon) -> None:
        characters = Characters.of(words)
        self._written, self._offsets = characters.points, characters.offsets
        self._start, self._end = self._offsets[:-1], self._offsets[1:]
        self._folded, self._shapes = _fold(self._written), _shape(self._written)
        self._lexicon = lexicon
        self._known: dict[str, Values] = {}

    def __getitem__(self, name: str) -> Values:
        if name not in self._known:
            family = name.rstrip("0123456789")
            size = [int(name[len(family) :])] if family != name else []
            self._known[name] = getattr(self, family)(*size)
        return self._known[name]

    def bias(self) -> Values:
        return self._flag(self._end > self._start)

    def edge(self) -> Values:
        return self._flag(self._end == self._start)

    def word(self) -> Values:
        return self._pieces(self._written, self._start, self._end)

    def lower(self) -> Values:
        return self._pieces(_lower(self._written), self._start, self._end)

    def key(self) -> Values:
        return self._pieces(self._folded, self._start, self._end)

    def prefix(self, size: int) -> Values:
        return self._pieces(self._folded, self._start, self._start + size, self._end - self._start >= size)

    def suffix(self, size: int) -> Values:
        return self._pieces(self._folded, self._end - size, self._end, self._end - self._start >= size)

    def written_prefix(self, size: int) -> Values:
        return self._pieces(self._written, self._start, np.minimum(self._start + size, self._end))

    def written_suffix(self, size: int) -> Values:
        return self._pieces(self._written, np.maximum(self._end - size, self._start), self._end)

    def letters(self, size: int) -> Values:
        """Every run of `size` letters."""
        counts = np.maximum(np.minimum(self._end - self._start, LONGEST_WORD) - size + 1, 0)
        start = ranges(self._start, counts)
        return _values(owners_of(offsets_of(counts)), self._folded, start, start + size)

    def stem(self) -> Values:
        """From the first capital on: `thekwini` in Zulu `eThekwini`, and in `Thekwini`."""
        return self._pieces(self._folded, self._stem_start, self._end, self._stem_start < self._end)

    def before_stem(self) -> Values:
        inner = (self._start < self._stem_start) & (self._stem_start < self._end)
        return self._pieces(self._folded, self._start, self._stem_start, inner)

    def shape(self) -> Values:
        """`Aa-9` for `Covid-19`, and `AA` for `COVID`."""
        shapes, fresh = self._shapes, np.ones(len(self._shapes), np.bool_)
        fresh[1:] = shapes[1:] != shapes[:-1]
        fresh[self._start[self._end > self._start]] = True
        fresh[1:] |= fresh[:-1] & (shapes[:-1] == ord("A"))
        offsets = offsets_of(fresh)[self._offsets]
        return self._pieces(shapes[fresh], offsets[:-1], offsets[1:])

    def initial(self) -> Values:
        """The shape of the first character."""
        return self._pieces(self._shapes, self._start, self._start + 1, self._end > self._start)

    def length(self) -> Values:
        return self._choice(np.minimum(self._end - self._start, 12), [str(size) for size in range(13)])

    def is_capitalised(self) -> Values:
        return self._flag((self._stem_start == self._start) & (self._end > self._start))

    def is_all_caps(self) -> Values:
        return self._flag((self._count("A") > 0) & (self._count("a") == 0))

    def is_all_lower(self) -> Values:
        return self._flag((self._count("a") > 0) & (self._count("A") == 0))

    def is_numeric(self) -> Values:
        return self._flag(self._count("9") == np.maximum(self._end - self._start, 1))

    def capitals_inside(self) -> Values:
        return self._flag(self._count("A") > (self._stem_start == self._start))

    def has_digit(self) -> Values:
        return self._flag(self._count("9") > 0)

    def has_hyphen(self) -> Values:
        return self._flag(self._count("-") > 0)

    def has_apostrophe(self) -> Values:
        return self._flag(self._count("'") > 0)

    def capitals(self) -> Values:
        """How often the unlabelled text gives the word a capital in mid-sentence."""
        return self._choice(self._lexicon.capitals[self._entry], Lexicon.CAPITALS)

    def cluster(self, level: int) -> Values:
        clusters = self._lexicon.clusters[:, level]
        return self._choice(clusters[self._entry], [str(number) for number in range(clusters.max() + 1)])

    def vector(self) -> Values:
        """The company that the word keeps in the unlabelled text, as a strength for each of a few dimensions."""
        known = np.flatnonzero(self._lexicon.clusters[self._entry, 0] >= 0)
        vectors = self._lexicon.vectors[self._entry[known]]
        size = vectors.shape[1]
        labels, codes = Characters.of([str(number) for number in range(size)]), np.tile(np.arange(size), len(known))
        text = Characters(*_cut(labels.points, labels.offsets[codes], labels.offsets[codes + 1]))
        return Values(np.repeat(known, size), text, vectors.ravel() * np.float32(Lexicon.VECTOR_UNIT))

    def listed(self) -> Values:
        """The types of the listed names that hold the word."""
        return self._choice(self._lexicon.listed[self._entry], self._lexicon.listings.tolist())

    @cached_property
    def _entry(self) -> np.ndarray:
        return self._lexicon.find(Characters(self._folded, self._offsets).hashes())

    @cached_property
    def _stem_start(self) -> np.ndarray:
        capitals = np.append(np.flatnonzero(self._shapes == ord("A")), len(self._shapes))
        return np.minimum(capitals[np.searchsorted(capitals, self._start)], self._end)

    def _count(self, shape: str) -> np.ndarray:
        return sums_by(self._offsets, self._shapes == ord(shape))

    def _pieces(self, points: np.ndarray, start: np.ndarray, end: np.ndarray, has: np.ndarray | None = None) -> Values:
        owner = np.arange(len(start)) if has is None else np.flatnonzero(has)
        return _values(owner, points, start[owner], end[owner])

    def _choice(self, codes: np.ndarray, labels: Sequence[str]) -> Values:
        text, owner = Characters.of(labels), np.flatnonzero(codes >= 0)
        return _values(owner, text.points, text.offsets[:-1][codes[owner]], text.offsets[1:][codes[owner]])

    def _flag(self, flags: np.ndarray) -> Values:
        return self._choice(flags.astype(np.int64) - 1, ["yes"])


def _values(owner: np.ndarray, points: np.ndarray, start: np.ndarray, end: np.ndarray) -> Values:
    return Values(owner.astype(np.int64), Characters(*_cut(points, start, end)), np.ones(len(owner), np.float32))


@kernel
def _cut(points: np.ndarray, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.zeros(len(start) + 1, np.int64)
    for i in range(len(start)):
        offsets[i + 1] = offsets[i] + end[i] - start[i]
    pieces = np.empty(offsets[-1], np.uint32)
    for i in range(len(start)):
        for j in range(end[i] - start[i]):
            pieces[offsets[i] + j] = points[start[i] + j]
    return pieces, offsets
