"""Counting words, n-grams or a query's hits, in groups of documents.

An item is a run of tokens in a group. It is packed into one 64-bit code, so that counting is one sort of integers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kohinga.corpus.parts import Part, Scope
from kohinga.corpus.patterns import Query
from schemas.errors import UsageError, check_choice
from transforms.arrays import find_sorted, runs
from transforms.cores import in_parallel
from transforms.text.columns import Column

UNITS = ("word", "form", "key", "standard_key", "lemma", "pos", "entity", "sense", "lang", "spelling")
GROUPINGS = ("source", "decade", "year")
Grouping = Callable[[Part], pa.Array]  # A label for each kept document. Null leaves it out.
UNDATED = "undated"
# Runs too long to pack are hashed. Among 30 million distinct ones, any two share a code 1 time in 40,000.
_MIXER = 0x9E3779B97F4A7C15
_MOST_TABLE = 1 << 23


def check_unit(scope: Scope, unit: str) -> None:
    check_choice("something to count", unit, UNITS)
    if unit in ("pos", "entity", "sense") and not scope.has(unit):
        raise UsageError(f"no token of this corpus has {unit}; was it built with --no-annotate?")


def unit_column(part: Part, unit: str) -> Column:
    """A `word` is a form in lower case, with its macrons. Labels may repeat."""
    codes, labels = part.column("form" if unit == "word" else unit)
    labels = pc.utf8_lower(labels) if unit == "word" else labels
    return Column(codes, pa.concat_arrays([labels[:-1], pa.array(["_"])]))


def grouping(by: str | None) -> Grouping:
    if by is None:
        return lambda part: pa.repeat("", len(part.offsets) - 1)
    check_choice("something to group by", by, GROUPINGS)
    return lambda part: group_labels(part.facts, by)


def group_labels(documents: pa.Table, by: str) -> pa.Array:
    if by == "source":
        return documents["source"].combine_chunks()
    digits, ending = (3, "0s") if by == "decade" else (4, "")
    labels = pc.binary_join_element_wise(pc.utf8_slice_codeunits(documents["date"], 0, digits), ending, "")
    return labels.fill_null(UNDATED).combine_chunks()


def numbered(labels: list[pa.Array]) -> tuple[pa.Array, list[np.ndarray]]:
    """The distinct labels in sorted order, and each array as numbers into them."""
    encoded = pa.concat_arrays([pa.array([], pa.string()), *labels]).dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    numbers = np.argsort(order).astype(np.int32)[encoded.indices.to_numpy()]
    return encoded.dictionary.take(order), np.split(numbers, np.cumsum([len(own) for own in labels]))[:-1]


@dataclass(frozen=True)
class _Items:
    """The items of one part, in text order."""

    tokens: np.ndarray  # Codes into `labels`, in as few bytes as they need.
    labels: pa.Array
    start: np.ndarray
    length: np.ndarray | int
    items_in: np.ndarray  # Each document.
    words_in: np.ndarray
    groups: pa.Array

    @classmethod
    def read(cls, part: Part, unit: str, what: Query | int, group_of: Grouping) -> "_Items":
        groups, counted = group_of(part), part.counted
        if groups.null_count:
            counted = counted & np.repeat(np.asarray(groups.is_valid()), np.diff(part.offsets))
        length: np.ndarray | int
        if isinstance(what, Query):
            start, end, _ = what.find(part)
            length = end - start
        else:
            length, opens = what, counted.copy()
            for step in range(1, what):  # An n-gram crosses no punctuation, number or sentence break.
                opens[:-step] &= counted[step:] & ~part.opens_sentence[step:]
                opens[-step:] = False
            start = np.flatnonzero(opens).astype(np.int32)
        codes, labels = unit_column(part, unit)
        items_in = np.diff(np.searchsorted(start, part.offsets.astype(np.int32)))
        words_in = items_in if what == 1 else np.add.reduceat(counted, part.offsets[:-1], dtype=np.int64)
        tokens = codes.astype(np.min_scalar_type(len(labels)))
        return cls(tokens, labels, start, length, items_in, words_in, groups.fill_null(""))


class Described(NamedTuple):
    text: pa.Array
    documents: np.ndarray
    dispersion: np.ndarray


class Tally:
    """`codes` are the distinct items in sorted order, and `counts` how often each occurs."""

    def __init__(self, scope: Scope, unit: str, what: Query | int, group_of: Grouping) -> None:
        check_unit(scope, unit)
        self._parts = scope.map(lambda part: _Items.read(part, unit, what, group_of))
        self._vocabulary, self._words = numbered([part.labels for part in self._parts])
        self.groups, self._groups = numbered([part.groups for part in self._parts])
        self.words = np.zeros(len(self.groups), np.int64)  # In each group.
        for part, groups in zip(self._parts, self._groups, strict=True):
            np.add.at(self.words, groups, part.words_in)
        self._longest = max((int(np.max(part.length, initial=1)) for part in self._parts), default=1)
        self.group_bits = max(len(self.groups) - 1, 0).bit_length()
        base = len(self._vocabulary) + 1
        self._range = base**self._longest << self.group_bits
        self._base = np.uint64(base if self._range <= 1 << 64 else _MIXER)

        offsets = np.cumsum([0, *(len(part.start) for part in self._parts)])
        codes = np.empty(offsets[-1], np.uint32 if self._range <= 1 << 32 else np.uint64)
        for number, own in enumerate(in_parallel(self._codes, range(len(self._parts)))):
            codes[offsets[number] : offsets[number + 1]] = own
        codes.sort()
        self.codes, self.counts = runs(codes)

    def group_of(self, codes: np.ndarray) -> np.ndarray:
        return (codes & ((1 << self.group_bits) - 1)).astype(np.int32)

    def _tokens(self, number: int, step: int, items: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Each item's token at `step`, as its number in the vocabulary plus one. Past the item's end, 0."""
        part = self._parts[number]
        words = (
            (self._words[number] + 1).astype(np.uint32).take(part.tokens.take(part.start[items] + step, mode="clip"))
        )
        return words if isinstance(part.length, int) else words * (part.length[items] > step)

    def _codes(self, number: int) -> np.ndarray:
        codes = self._tokens(number, 0).astype(np.uint64)
        for step in range(1, self._longest):
            codes *= self._base
            codes += self._tokens(number, step)
        if self.group_bits:
            codes <<= self.group_bits
            codes |= np.repeat(self._groups[number].astype(np.uint64), self._parts[number].items_in)
        return codes

    def describe(self, chosen: np.ndarray) -> Described:
        """For some rising places in `codes`: the text, the documents that hold it, and Gries's DP over documents."""
        codes, counts = self.codes[chosen].astype(np.uint64), self.counts[chosen]
        sizes = np.maximum(self.words, 1)[self.group_of(codes)]
        documents, overlap = np.zeros(len(codes), np.int64), np.zeros(len(codes))
        tokens = np.zeros((self._longest, len(codes)), np.uint32)
        look_up, lock = self._finder(codes), Lock()

        def add(number: int) -> None:
            part, found = self._parts[number], look_up(self._codes(number))
            items = np.flatnonzero(found >= 0)
            found, width = found[items].astype(np.int64), len(part.items_in)
            document = np.repeat(np.arange(width, dtype=np.int32), part.items_in)[items]
            pairs, uses = runs(np.sort(found * width + document))
            item, document = np.divmod(pairs, width)
            shared = np.minimum(uses / counts[item], part.words_in[document] / sizes[item])
            unseen = tokens[0, found] == 0
            with lock:
                np.add.at(documents, item, 1)
                np.add.at(overlap, item, shared)
                for step in range(self._longest):
                    tokens[step, found[unseen]] = self._tokens(number, step, items[unseen])

        list(in_parallel(add, range(len(self._parts)) if len(codes) else ()))
        vocabulary = pa.concat_arrays([pa.nulls(1, pa.string()), self._vocabulary])
        text = pc.binary_join_element_wise(*map(vocabulary.take, tokens), " ", null_handling="skip")
        # Half the summed differences between two sets of shares is 1 less their overlap.
        return Described(text, documents, np.maximum(1 - overlap, 0).round(9))

    def _finder(self, wanted: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """A function that gives each code's place in `wanted`, or -1."""
        if self._range <= _MOST_TABLE:
            table = np.full(self._range, -1, np.int32)
            table[wanted] = np.arange(len(wanted))
            return lambda codes: table.take(codes.view(np.int64))

        return partial(find_sorted, wanted)
