"""The measures, as their authors define them. Each takes numbers or arrays."""

import numpy as np

Counts = np.ndarray | int


def per_million(count: Counts, words: Counts) -> np.ndarray:
    return np.asarray(count * 1e6 / np.maximum(words, 1))


def log_dice(together: Counts, node: Counts, collocate: Counts) -> np.ndarray:
    """Rychlý (2008)."""
    return 14 + np.log2(2 * together / (node + collocate))


def mutual_information(together: Counts, node: Counts, collocate: Counts, words: int) -> np.ndarray:
    """Church and Hanks (1990), with no correction for the window's width."""
    return np.log2(together / node * words / collocate)


def log_likelihood(count: Counts, words: int, other_count: Counts, other_words: int) -> np.ndarray:
    """Rayson and Garside (2000)."""
    rate = (count + other_count) / (words + other_words)
    own, other = (
        observed * np.log(np.maximum(observed, 1) / (size * rate))
        for observed, size in ((count, words), (other_count, other_words))
    )
    return 2 * (own + other)


def log_ratio(count: Counts, words: int, other_count: Counts, other_words: int) -> np.ndarray:
    """Hardie (2014). A count of 0 is taken as 0.5."""
    return np.log2(np.maximum(count, 0.5) / words * other_words / np.maximum(other_count, 0.5))
