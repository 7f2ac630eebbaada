"""The CRF's loops. Rows of scores are padded to a whole number of lanes, and the padding means nothing."""

import numpy as np

from transforms.kernels import kernel
from transforms.tagging.features import REACH
from transforms.tagging.lanes import LANES, larger, load, plus, spread, store, times
from transforms.text.characters import MIX

WINDOW = 2 * REACH + 1
_FLOOR = -40.0
_ONE = np.uint64(1)  # Unsigned indexes spare Numba its test for negative ones.


@kernel
def find(keys: np.ndarray, buckets: np.ndarray, shift: np.uint64, hashes: np.ndarray) -> np.ndarray:
    """Each hash's place in the sorted `keys`, or the last place. `buckets` says where to start, by the top bits."""
    places = np.empty(len(hashes), np.uint32)
    for i in range(len(hashes)):
        place = np.uint64(buckets[hashes[i] >> shift])
        place += np.uint64(keys[place] < hashes[i])  # Nearly always enough, and it needs no branch.
        while keys[place] < hashes[i]:
            place += _ONE
        places[i] = max(place, np.uint64(len(keys) - 1) * np.uint64(keys[place] != hashes[i]))
    return places


@kernel
def add_weights(
    weights: np.ndarray, places: np.ndarray, owners: np.ndarray, amounts: np.ndarray, rows: np.ndarray, column: int
) -> None:
    for i in range(len(places)):
        for lane in range(0, weights.shape[1], LANES):
            gain = times(load(weights, places[i], lane), spread(amounts[i]))
            store(rows, owners[i], column + lane, plus(load(rows, owners[i], column + lane), gain))


@kernel
def pad(values: np.ndarray, sentences: np.ndarray, edge: int) -> np.ndarray:
    """The sentences' values, with REACH edges before, between and after them."""
    padded = np.full(sentences[-1] - sentences[0] + REACH * len(sentences), edge, np.uint32)
    for sentence in range(len(sentences) - 1):
        for token in range(sentences[sentence], sentences[sentence + 1]):
            padded[np.uint64(token - sentences[0] + REACH * (sentence + 1))] = values[np.uint64(token)]
    return padded


@kernel
def join(
    words: np.ndarray, values: np.ndarray, names: np.ndarray, numbers: np.ndarray, parts: np.ndarray
) -> np.ndarray:
    """`feature_hashes` of each template that spans several words, at each padded token but the outermost."""
    columns = np.empty((len(values) + 1, len(words)), np.uint64)
    for i in range(len(words)):
        columns[len(values), i] = names[i]
    for column in range(len(values)):
        for i in range(len(words)):
            columns[column, i] = values[column, words[i]]
    hashes = np.empty((len(numbers), len(words) - 2 * REACH), np.uint64)
    for template in range(len(numbers)):
        hashes[template, :] = numbers[template]
    for part in range(len(parts)):
        joined, source = hashes[parts[part, 0]], columns[parts[part, 1], parts[part, 2] :]
        for i in range(len(joined)):
            joined[i] = (joined[i] ^ source[i]) * MIX
    return hashes


@kernel
def score(
    sentences: np.ndarray, words: np.ndarray, rows: np.ndarray, tags: int, places: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Each token's score for each tag: what the words around it add, and the weights at its `places`."""
    scores = np.empty((sentences[-1], weights.shape[1]), np.float32)
    for sentence in range(len(sentences) - 1):
        for token in range(sentences[sentence], sentences[sentence + 1]):
            first = np.uint64(token + REACH * sentence)
            for lane in range(0, tags, LANES):
                total = spread(0)
                for shift in range(WINDOW):
                    total = plus(total, load(rows, words[first + np.uint64(shift)], shift * tags + lane))
                for template in range(len(places)):
                    total = plus(total, load(weights, places[template, first], lane))
                store(scores, token, lane, total)
    return scores


@kernel
def viterbi(scores: np.ndarray, sentences: np.ndarray, transitions: np.ndarray, codes: np.ndarray) -> None:
    tags = len(transitions)
    reached = np.empty_like(scores)
    for sentence in range(len(sentences) - 1):
        start, last = np.uint64(sentences[sentence]), np.uint64(sentences[sentence + 1] - 1)
        for token in range(start, last):
            base = scores[token, 0]  # Taken off at each step, so that a long sentence loses no precision.
            for lane in range(0, tags, LANES):
                best = spread(-np.inf)
                for tag in range(tags):
                    best = larger(best, plus(spread(scores[token, tag]), load(transitions, tag, lane)))
                store(reached, token, lane, best)
                store(scores, token + _ONE, lane, plus(load(scores, token + _ONE, lane), plus(best, spread(-base))))
        code = np.uint64(0)
        for tag in range(tags):
            if scores[last, tag] > scores[last, code]:
                code = np.uint64(tag)
        codes[last] = code
        for token in range(np.int64(last) - 1, np.int64(start) - 1, -1):
            row, before = np.uint64(token), np.uint64(0)
            while before + _ONE < tags and scores[row, before] + transitions[before, code] != reached[row, code]:
                before += _ONE
            codes[row] = code = before


@kernel
def below_best(scores: np.ndarray, tags: int) -> None:
    """Makes each token's best score 0. The rest stop at a floor, so that products of their odds fit a float32."""
    for token in range(len(scores)):
        best = scores[token, 0]
        for tag in range(tags):
            best = max(best, scores[token, tag])
        for lane in range(0, tags, LANES):
            store(scores, token, lane, larger(plus(load(scores, token, lane), spread(-best)), spread(_FLOOR)))


@kernel
def beliefs(odds: np.ndarray, sentences: np.ndarray, steps: np.ndarray, direction: int) -> np.ndarray:
    """Half of the forward-backward algorithm: what the tokens on one side say of each tag, up to a factor."""
    tags, result, shares = len(steps), np.ones_like(odds), np.empty_like(odds[:1])
    for sentence in range(len(sentences) - 1):
        start, last = sentences[sentence], sentences[sentence + 1] - 1
        for token in range(start, last) if direction > 0 else range(last, start, -1):
            for lane in range(0, tags, LANES):
                store(shares, 0, lane, times(load(result, token, lane), load(odds, token, lane)))
            best = np.float32(1e-30)
            for tag in range(tags):
                best = max(best, shares[0, tag])
            for lane in range(0, tags, LANES):
                reached = spread(0)
                for tag in range(tags):
                    reached = plus(reached, times(spread(shares[0, tag]), load(steps, tag, lane)))
                store(result, token + direction, lane, times(reached, spread(np.float32(1) / best)))
    return result


@kernel
def best_shares(odds: np.ndarray, tags: int) -> np.ndarray:
    result = np.empty(len(odds))
    for token in range(len(odds)):
        best = total = np.float32(0)
        for tag in range(tags):
            best, total = max(best, odds[token, tag]), total + odds[token, tag]
        result[token] = best / total
    return result
