"""The probability of each candidate reading, summed over every path through a sentence without listing the paths."""

from dataclasses import dataclass

import numpy as np

from transforms.arrays import offsets_of, ranges, sums_by
from transforms.kernels import kernel

_NO_COUNTS = np.zeros((0, 0))


@dataclass(frozen=True)
class Lattice:
    """Token `t` has the nodes `nodes[t]` to `nodes[t + 1]`, at least one, and node `n` stands for `candidate[n]`."""

    sentences: np.ndarray
    nodes: np.ndarray
    candidate: np.ndarray

    @classmethod
    def of(cls, sentences: np.ndarray, word: np.ndarray, candidates: np.ndarray) -> "Lattice":
        """Each token has its word's candidates: word `w` has those from `candidates[w]` to `candidates[w + 1]`."""
        counts = np.diff(candidates)[word]
        return cls(sentences, offsets_of(counts), ranges(candidates[word], counts))

    def select(self, keep: np.ndarray) -> "Lattice":
        return Lattice(self.sentences, offsets_of(sums_by(self.nodes, keep)), self.candidate[keep])

    def probabilities(
        self, scores: np.ndarray, cues: np.ndarray, pair_weights: np.ndarray, pair_counts: np.ndarray = _NO_COUNTS
    ) -> tuple[np.ndarray, float]:
        """Each node's probability, and the log of the weight of all paths.

        A path scores its candidates' `scores`, and `pair_weights[a, b]` for every cue `a` of a candidate and `b` of the
        next. A row of `cues` ends at its first -1; cue 0 is the sentence's edge. The number of times that each pair is
        expected is added to `pair_counts`.
        """
        return _forward_backward(self.sentences, self.nodes, self.candidate, scores, cues, pair_weights, pair_counts)

    def best(self, values: np.ndarray) -> np.ndarray:
        """Each token's first node of the highest value."""
        starts = self.nodes[:-1]
        highest = np.repeat(np.maximum.reduceat(values, starts), np.diff(self.nodes))
        return np.minimum.reduceat(np.where(values == highest, np.arange(len(values)), len(values)), starts)


@kernel
def _forward_backward(
    sentences: np.ndarray,
    nodes: np.ndarray,
    candidate: np.ndarray,
    scores: np.ndarray,
    cues: np.ndarray,
    pair_weights: np.ndarray,
    pair_counts: np.ndarray,
) -> tuple[np.ndarray, float]:
    edge = len(candidate)  # One more node, which stands before and after every sentence.
    forward, backward = np.zeros(edge + 1), np.zeros(edge + 1)
    log_total = 0.0
    for sentence in range(len(sentences) - 1):
        first, last = sentences[sentence], sentences[sentence + 1]
        size = 0
        for token in range(first, last + 1):
            a0, a1, b0, b1 = _step(nodes, token, first, last, edge)
            size += (a1 - a0) * (b1 - b0)
        arcs, scales = np.empty(size), np.zeros(last - first + 1)
        arc = 0
        for token in range(first, last + 1):
            a0, a1, b0, b1 = _step(nodes, token, first, last, edge)
            for b in range(b0, b1):
                total = 0.0
                for a in range(a0, a1):
                    score = 0.0 if b == edge else scores[candidate[b]]
                    score += _over_pairs(cues, candidate, a, b, pair_weights, 0.0)
                    arcs[arc] = np.exp(min(max(score, -200.0), 200.0))
                    total += arcs[arc] * (1.0 if a == edge else forward[a])
                    arc += 1
                forward[b] = total
                scales[token - first] += total
            for b in range(b0, b1):
                forward[b] /= scales[token - first]
            log_total += np.log(scales[token - first])
        for token in range(last, first - 1, -1):
            a0, a1, b0, b1 = _step(nodes, token, first, last, edge)
            for b in range(b1 - 1, b0 - 1, -1):
                for a in range(a1 - 1, a0 - 1, -1):
                    arc -= 1
                    onward = arcs[arc] * (1.0 if b == edge else backward[b]) / scales[token - first]
                    backward[a] += onward
                    if len(pair_counts):
                        expected = onward * (1.0 if a == edge else forward[a])
                        _over_pairs(cues, candidate, a, b, pair_counts, expected)
    for node in range(edge):
        forward[node] *= backward[node]
    return forward[:edge], log_total


@kernel
def _step(nodes: np.ndarray, token: int, first: int, last: int, edge: int) -> tuple[int, int, int, int]:
    """The range of nodes before the token, and the token's own."""
    a0, a1 = (edge, edge + 1) if token == first else (nodes[token - 1], nodes[token])
    b0, b1 = (edge, edge + 1) if token == last else (nodes[token], nodes[token + 1])
    return a0, a1, b0, b1


@kernel
def _over_pairs(cues: np.ndarray, candidate: np.ndarray, a: int, b: int, table: np.ndarray, add: float) -> float:
    """The sum of the table's cells for every cue of node `a` and cue of node `b`, after adding to each."""
    edge, total = len(candidate), 0.0
    for i in range(1 if a == edge else cues.shape[1]):
        left = 0 if a == edge else cues[candidate[a], i]
        if left < 0:
            break
        for j in range(1 if b == edge else cues.shape[1]):
            right = 0 if b == edge else cues[candidate[b], j]
            if right < 0:
                break
            if add:
                table[left, right] += add
            total += table[left, right]
    return total
