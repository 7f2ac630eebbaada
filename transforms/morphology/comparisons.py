"""Readings of whole sentences, drawn at random and binned by their distance from the treebank's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from transforms.arrays import offsets_of
from transforms.morphology.lattice import Lattice
from transforms.morphology.reading import Reading, Sentence, nearest, tag_set

BIN_STARTS = {"G": 0, "1": 1, "2": 10, "3": 20}
KINDS = [f"{better}v{worse}" for better, worse in combinations(BIN_STARTS, 2)]
_DRAWS = 40

TagSets = Sequence[frozenset[str]]  # One reading of a sentence.
Pair = tuple[TagSets, TagSets]  # The better, and the worse.


def distance(a: TagSets, b: TagSets) -> int:
    return sum(len(x ^ y) for x, y in zip(a, b, strict=True))


@dataclass(frozen=True)
class Alternatives:
    """Sentences with the gold tag set of each token, and the tag set and distance of each of its alternatives."""

    lattice: Lattice
    gold: np.ndarray
    tag_sets: np.ndarray
    distances: np.ndarray

    @classmethod
    def of(cls, sentences: Sequence[Sentence], choices: Iterable[Sequence[Reading]], strict: bool) -> "Alternatives":
        """`choices` has each token's readings.

        When `strict`, gold is the choice nearest to the treebank's reading. Otherwise it is the treebank's own, which
        a ranker may recognise by tags that the analyser never writes.
        """
        golds, options = [], []
        for word, readings in zip((word for sentence in sentences for word in sentence), choices, strict=True):
            gold = tag_set(readings[nearest(readings, word.reading)[0]] if strict and readings else word.reading)
            golds.append(gold)
            options.append(list(map(tag_set, readings)) or [gold])
        nodes = offsets_of([len(sets) for sets in options])
        return cls(
            Lattice(offsets_of([len(sentence) for sentence in sentences]), nodes, np.arange(nodes[-1])),
            np.fromiter(golds, object),
            np.fromiter((tags for sets in options for tags in sets), object),
            np.array([len(tags ^ gold) for gold, sets in zip(golds, options, strict=True) for tags in sets]),
        )

    def comparisons(self, count: int, random: np.random.Generator) -> dict[str, list[Pair]]:
        """`count` pairs of each kind that these sentences allow."""
        nodes, distances = self._draw(_DRAWS, random)
        bins = np.digitize(distances, list(BIN_STARTS.values())) - 1
        pairs: dict[str, list[Pair]] = {}
        for kind, (better, worse) in zip(KINDS, combinations(range(len(BIN_STARTS)), 2), strict=True):
            usable = np.flatnonzero((bins == worse).any(0) & ((bins == better).any(0) | (better == 0)))
            if len(usable):
                chosen = random.choice(usable, count)
                shuffle = random.random((_DRAWS, count))
                first, second = (np.argmax(shuffle + (bins[:, chosen] == bin), 0) for bin in (better, worse))
                pairs[kind] = [
                    (self._reading(s, nodes[a]) if better else self._gold(s), self._reading(s, nodes[b]))
                    for s, a, b in zip(chosen, first, second, strict=True)
                ]
        return pairs

    def near_misses(self, count: int, random: np.random.Generator) -> list[Pair]:
        """Gold against gold with one word wrong: the choice that a disambiguator has to make."""
        wrong = np.flatnonzero(self.distances)
        pairs: list[Pair] = []
        for node in random.choice(wrong, count) if len(wrong) else ():
            token = np.searchsorted(self.lattice.nodes, node, "right") - 1
            sentence = int(np.searchsorted(self.lattice.sentences, token, "right")) - 1
            worse = list(self._gold(sentence))
            worse[token - self.lattice.sentences[sentence]] = self.tag_sets[node]
            pairs.append((self._gold(sentence), worse))
        return pairs

    def line_ups(self, count: int, size: int, random: np.random.Generator) -> list[list[TagSets]]:
        """`count` times, a gold reading followed by `size - 1` wrong readings of its sentence."""
        nodes, distances = self._draw(5 * size, random)
        usable = np.flatnonzero((distances > 0).sum(0) >= size - 1)
        line_ups = []
        for sentence in random.choice(usable, count) if len(usable) else ():
            draws = random.choice(np.flatnonzero(distances[:, sentence]), size - 1, replace=False)
            line_ups.append([self._gold(sentence), *(self._reading(sentence, nodes[draw]) for draw in draws)])
        return line_ups

    def _draw(self, times: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """For each time, a random node of every token, and the distance of every sentence."""
        nodes = random.integers(self.lattice.nodes[:-1], self.lattice.nodes[1:], (times, len(self.gold)), np.int32)
        return nodes, np.add.reduceat(self.distances[nodes], self.lattice.sentences[:-1], axis=1)

    def _gold(self, sentence: int) -> TagSets:
        return self.gold[slice(*self.lattice.sentences[sentence : sentence + 2])].tolist()

    def _reading(self, sentence: int, nodes: np.ndarray) -> TagSets:
        return self.tag_sets[nodes[slice(*self.lattice.sentences[sentence : sentence + 2])]].tolist()
