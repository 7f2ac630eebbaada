"""A batch of documents as integer arrays over its distinct words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from transforms.arrays import offsets_of, owners_of, sums_by
from transforms.text.characters import Words


@dataclass(frozen=True)
class Tokens:
    """Token `i` is `words[word[i]]`, at characters `start[i]` to `end[i]` of its document.

    `sentences` and `documents` are offsets: sentence `s` is tokens `sentences[s]` to `sentences[s + 1]`.
    A sentence is never empty and lies in one document; a document may be empty.
    """

    words: Words
    word: np.ndarray  # int32
    start: np.ndarray  # int32
    end: np.ndarray  # int32
    sentences: np.ndarray  # int64
    documents: np.ndarray  # int64

    @classmethod
    def of_sentences(cls, sentences: Sequence[Sequence[str]], one_document: bool = False) -> "Tokens":
        """Sentences that are already split, placed as if joined by spaces. Each is a document, unless told."""
        numbers: dict[str, int] = {}
        word = np.array([numbers.setdefault(form, len(numbers)) for forms in sentences for form in forms], np.int32)
        offsets = offsets_of([len(forms) for forms in sentences])
        documents = offsets[[0, -1]] if one_document else offsets
        lengths = np.array([len(form) for form in numbers], np.int64)[word]
        places = offsets_of(lengths + 1)
        start = (places[:-1] - np.repeat(places[documents[:-1]], np.diff(documents))).astype(np.int32)
        return cls(Words(numbers), word, start, (start + lengths).astype(np.int32), np.unique(offsets), documents)

    def __len__(self) -> int:
        return len(self.word)

    def forms(self) -> list[str]:
        return [self.words[number] for number in self.word.tolist()]

    def counts(self) -> dict[str, int]:
        """The uses of each word that has any."""
        uses = np.bincount(self.word, minlength=len(self.words)).tolist()
        return {word: count for word, count in zip(self.words, uses, strict=True) if count}

    @cached_property
    def document(self) -> np.ndarray:
        """Each token's document."""
        return owners_of(self.documents)

    @cached_property
    def sentence(self) -> np.ndarray:
        """Each token's sentence, counted through the batch."""
        return owners_of(self.sentences)

    @cached_property
    def document_sentences(self) -> np.ndarray:
        """Offsets: document `d` is sentences `[d]` to `[d + 1]`."""
        return np.searchsorted(self.sentences, self.documents)

    def runs(self, size: int) -> Iterator[tuple[int, int]]:
        """The first sentence, and the one after the last, of each run of whole sentences of about `size` tokens."""
        return pairwise(np.unique(np.searchsorted(self.sentences, [*range(0, len(self), size), len(self)])).tolist())

    def run(self, first: int, last: int) -> "Tokens":
        """Sentences `first` up to `last`, as one document."""
        own, offsets = slice(*self.sentences[[first, last]]), self.sentences[first : last + 1] - self.sentences[first]
        return Tokens(self.words, self.word[own], self.start[own], self.end[own], offsets, offsets[[0, -1]])

    def select(self, keep: np.ndarray) -> "Tokens":
        """The documents whose flag is set. `words` is left whole."""
        sizes = np.diff(self.documents)
        kept = np.repeat(keep, sizes)
        sentences = np.unique(offsets_of(sums_by(self.sentences, kept)))
        return Tokens(self.words, self.word[kept], self.start[kept], self.end[kept], sentences, offsets_of(sizes[keep]))
