"""Training the ranker. This module alone needs the `readings` extra."""

from collections.abc import Iterator, Sequence

import jax
import jax.numpy as jnp
import numpy as np
import optax

from transforms.morphology.comparisons import Alternatives, Pair
from transforms.morphology.ranker import Array, Ranker, lstm_step, number_words, preference, tag_table

HIDDEN, EMBEDDING, BATCH = 64, 32, 32
PAIRS_PER_EPOCH, VALIDATION_PAIRS = 3200, 1200
PATIENCE = 10
LEARNING_RATE, AVERAGING = 0.004, 0.02
# Batches are padded to a few shapes, because each shape is compiled. A longer sentence is cut to the last.
_LENGTHS = (8, 12, 16, 24, 48)
_TAG_BLOCK = 128
_optimiser = optax.chain(optax.clip_by_global_norm(1.0), optax.adam(LEARNING_RATE))


def fit(languages: Sequence[tuple[Alternatives, Alternatives]], epochs: int, seed: int) -> Ranker:
    """Each language has training and validation sentences, and gives as many comparisons as any other.

    Half of the comparisons are between the paper's bins, and half are near misses.
    """
    random = np.random.default_rng(seed)

    def draw(alternatives: Alternatives, count: int) -> list[Pair]:
        count //= len(languages)
        pairs = [pair for kind in alternatives.comparisons(count, random).values() for pair in kind]
        close = alternatives.near_misses(count // 2, random)
        return close + [pairs[number] for number in random.permutation(len(pairs))[: count - len(close)]]

    tags = sorted({tag for own, _ in languages for word in {*own.gold, *own.tag_sets} for tag in word})
    validation = [pair for _, held_out in languages for pair in draw(held_out, VALIDATION_PAIRS)]
    weights = average = _initial_weights(-(-len(tags) // _TAG_BLOCK) * _TAG_BLOCK, random)
    state = _optimiser.init(weights)
    best, best_accuracy, best_epoch = None, -1.0, 0
    for epoch in range(epochs):
        pairs = [pair for own, _ in languages for pair in draw(own, PAIRS_PER_EPOCH)]
        for words in _batches(pairs, tags, len(weights["embedding"]), random):
            weights, average, state = _update(weights, average, state, words)
        stored = {name: np.asarray(values) for name, values in average.items()}
        ranker = Ranker(tags, stored | {"embedding": stored["embedding"][: len(tags)]})
        accuracy = ranker.accuracy(validation) if validation else epoch / epochs
        if accuracy > best_accuracy:
            best, best_accuracy, best_epoch = ranker, accuracy, epoch
        if epoch - best_epoch >= PATIENCE:
            break
    assert best is not None
    return best


def _initial_weights(tags: int, random: np.random.Generator) -> dict[str, Array]:
    weights = {
        "embedding": random.normal(0, 0.4, (tags, EMBEDDING)),
        "input": random.normal(0, 0.5 * EMBEDDING**-0.5, (EMBEDDING, 4 * HIDDEN)),
        "recurrent": random.normal(0, 0.5 * HIDDEN**-0.5, (HIDDEN, 4 * HIDDEN)),
        "bias": np.zeros(4 * HIDDEN),
        "head": random.normal(0, HIDDEN**-0.5, HIDDEN),
    }
    return {name: jnp.asarray(values, jnp.float32) for name, values in weights.items()}


def _batches(pairs: list[Pair], tags: list[str], width: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Arrays of place × reading × tag, in which better and worse readings alternate. Padding has no tag."""
    pairs = sorted((pairs[number] for number in random.permutation(len(pairs))), key=lambda pair: len(pair[0]))
    rows, tag_sets = number_words([reading for pair in pairs for reading in pair])
    rows = np.pad(rows, ((0, -len(rows) % (2 * BATCH)), (0, _LENGTHS[-1])), constant_values=-1)
    table = np.pad(tag_table(tag_sets, tags), ((0, 1), (0, width - len(tags))))
    for start in random.permutation(np.arange(0, len(rows), 2 * BATCH)):
        batch = rows[start : start + 2 * BATCH]
        length = next((length for length in _LENGTHS if (batch[:, length] < 0).all()), _LENGTHS[-1])
        yield table[batch[:, :length].T]


def _loss(weights: dict[str, Array], words: Array) -> Array:
    def step(state: tuple[Array, Array], inputs: Array) -> tuple[tuple[Array, Array], Array]:
        output, cell = lstm_step(jnp, inputs + state[0] @ weights["recurrent"], state[1])
        return (output, cell), output

    start = jnp.zeros((words.shape[1], HIDDEN))
    _, outputs = jax.lax.scan(step, (start, start), words @ weights["embedding"] @ weights["input"] + weights["bias"])
    encodings = (outputs * words.max(-1, keepdims=True)).sum(0)
    return jax.nn.softplus(-preference(weights["head"], encodings[::2], encodings[1::2])).mean()


@jax.jit
def _update(weights: Array, average: Array, state: Array, words: Array) -> tuple[Array, Array, Array]:
    """One step of Adam. The running average of the weights is steadier than the weights, and is what is kept."""
    changes, state = _optimiser.update(jax.grad(_loss)(weights, words), state)
    weights = optax.apply_updates(weights, changes)
    return weights, optax.incremental_update(weights, average, AVERAGING), state
