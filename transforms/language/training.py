"""Estimating a word model from each language's word counts."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from transforms.language.word_model import ORDER, OTHER, STEP, UNSEEN_LETTER_COST, WordModel, last_letters, letter_grams
from transforms.text.characters import hashes_of

# Text from another genre has more new words than a language's own counts suggest.
LEAST_NOVELTY = 0.08
MOST_WORDS = 60_000


def estimate(counts: Mapping[str, Counter[str]]) -> WordModel:
    """`counts` holds each language's folded words."""
    commonest = [
        dict(sorted(words.items(), key=lambda item: (-item[1], item[0]))[:MOST_WORDS]) for words in counts.values()
    ]
    listed = np.concatenate([hashes_of(list(words)) for words in commonest])
    order = np.argsort(listed, kind="stable")
    languages = np.repeat(np.arange(len(commonest), dtype=np.uint8), [len(words) for words in commonest])
    tallies = [np.array(list(words.values()), np.float64) for words in commonest]
    shares = np.concatenate([tally / tally.sum() for tally in tallies])
    # Good-Turing: the words met once tell how often a new one comes.
    novelty = [np.clip((tally <= 1).sum() / tally.sum(), LEAST_NOVELTY, 0.5) for tally in tallies]
    return WordModel(
        [*counts, OTHER],
        *_letter_model([list(words) for words in commonest]),
        listed[order],
        languages[order],
        _costs(shares)[order],
        np.array([*novelty, 1], np.float32),
    )


def _costs(probabilities: np.ndarray) -> np.ndarray:
    return np.clip(np.round(-np.log(probabilities) / STEP), 0, 255).astype(np.uint8)


def _letter_model(vocabularies: list[list[str]]) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Witten-Bell interpolation over distinct words, since new words look like rare ones."""
    grams_by_language = [letter_grams(words)[0] for words in vocabularies]
    tables: list[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]] = []
    shorter, shorter_probabilities = (
        np.zeros(1, np.uint64),
        np.full((1, len(vocabularies) + 1), np.exp(-UNSEEN_LETTER_COST)),
    )
    for length in range(1, ORDER + 1):
        cut = [last_letters(grams, length) for grams in grams_by_language]
        grams = np.unique(np.concatenate(cut))
        counts = np.column_stack([np.bincount(np.searchsorted(grams, own), minlength=len(grams)) for own in cut])
        # The pooled column stops short of the longest sequences, so that it learns no language's words.
        pooled = (counts / counts.sum(axis=0)).sum(axis=1) * 20_000 * (length < ORDER)
        counts = np.column_stack([counts, pooled])
        histories, starts, history = np.unique(grams >> np.uint64(16), return_index=True, return_inverse=True)
        totals = np.add.reduceat(counts, starts)
        spare = 2 * np.add.reduceat(np.minimum(counts, 1), starts) + (totals == 0)
        below = shorter_probabilities[np.searchsorted(shorter, last_letters(grams, length - 1))]
        probabilities = (counts + spare[history] * below) / (totals + spare)[history]
        tables.append((grams, _costs(probabilities), histories, _costs(spare / (totals + spare))))
        shorter, shorter_probabilities = grams, probabilities
    grams, gram_costs, histories, backoff_costs = map(np.concatenate, zip(*tables, strict=True))
    return grams, gram_costs, histories, backoff_costs
