"""Name lists, and where their names stand in a text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from transforms.arrays import find_sorted
from transforms.text.characters import MIX, hashes_of
from transforms.text.folding import fold
from transforms.text.tokens import Tokens

Name = tuple[Sequence[str], str]  # Its words, and its type.


def spelling_hashes(words: Sequence[str]) -> np.ndarray:
    """For each word, its hash inside a name and its hash as the first word, where a capital matters."""
    keys = hashes_of([fold(word) for word in words])
    return np.stack([keys, keys + np.fromiter(map(str.islower, words), np.uint64, len(words))], axis=1)


@dataclass(frozen=True)
class NameList:
    """The sorted hashes of each name's first word, first two words and so on, with a type for the whole names."""

    beginnings: np.ndarray
    types: np.ndarray  # A code in `type_names`, or -1.
    type_names: np.ndarray

    @classmethod
    def of(cls, names: Iterable[Name]) -> "NameList":
        spellings = [(spelling, name_type) for words, name_type in names for spelling in _spellings(words)]
        tokens = Tokens.of_sentences([spelling for spelling, _ in spellings])
        hashes = spelling_hashes(tokens.words)[tokens.word].tolist()
        types_of: dict[int, set[str]] = defaultdict(set)
        for (spelling, name_type), first in zip(spellings, tokens.sentences.tolist(), strict=False):
            beginning = hashes[first][1]
            for inner, _ in hashes[first + 1 : first + len(spelling)]:
                types_of.setdefault(beginning, set())
                beginning = (beginning * int(MIX) + inner) % 2**64
            types_of[beginning].add(name_type)
        beginnings = sorted(types_of)
        joined = ["/".join(sorted(types_of[beginning])) for beginning in beginnings]
        code_of = {name: code for code, name in enumerate(sorted(set(joined) - {""}))}
        types = np.array([code_of.get(name, -1) for name in joined], np.int32)
        return cls(np.array(beginnings, np.uint64), types, np.array(list(code_of), str))

    @property
    def labels(self) -> list[str]:
        """No name; then, for each type, a name of one word (`S-`), and the first and later words of a longer one."""
        return ["", *(f"{part}-{name}" for name in self.type_names.tolist() for part in "SBI")]

    def word_table(self, words: Sequence[str]) -> np.ndarray:
        """What `match` needs to know of each word: `spelling_hashes`, with a zero where no name starts so."""
        hashes = spelling_hashes(words)
        hashes[find_sorted(self.beginnings, hashes[:, 1]) < 0, 1] = 0
        return hashes

    def match(self, tokens: Tokens, word_table: np.ndarray) -> np.ndarray:
        """Each token's code in `labels`. The longest name at a place counts, unless an earlier one overlaps it."""
        start = np.flatnonzero((word_table[:, 1] != 0)[tokens.word])
        is_break = np.zeros(len(tokens) + 1, np.bool_)
        is_break[tokens.sentences] = True
        sizes, types = np.zeros(len(start), np.int64), np.zeros(len(start), np.int32)
        live, hashes, size = np.arange(len(start)), word_table[tokens.word[start], 1], 1
        while len(live):
            places = find_sorted(self.beginnings, hashes)
            whole = (places >= 0) & (self.types[places] >= 0)
            sizes[live[whole]], types[live[whole]] = size, self.types[places[whole]]
            longer = (places >= 0) & ~is_break[start[live] + size]
            live = live[longer]
            hashes = hashes[longer] * MIX + word_table[tokens.word[start[live] + size], 0]
            size += 1
        start, sizes, types = start[sizes > 0], sizes[sizes > 0], types[sizes > 0]
        free = np.append(True, start[1:] >= np.maximum.accumulate(start + sizes)[:-1])[: len(start)]
        start, sizes, types = start[free], sizes[free], types[free]
        codes = np.zeros(len(tokens), np.int32)
        codes[start] = 3 * types + 1 + (sizes > 1)
        for place in range(1, sizes.max(initial=0)):
            codes[start[sizes > place] + place] = 3 * types[sizes > place] + 3
        return codes


def _spellings(words: Sequence[str]) -> set[tuple[str, ...]]:
    """Writers hyphenate, space or join the parts of a name as they please."""
    parts = [part for word in words for part in word.split("-") if part] or list(words)
    joined = [word.replace("-", "") or word for word in words]
    return {tuple(words), tuple(parts), tuple(joined), ("-".join(parts),), ("".join(parts),)}
