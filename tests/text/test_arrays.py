import numpy as np
import pytest

from transforms.arrays import buckets_of, distinct, find_sorted, ranges, runs
from transforms.text.word_cache import WordCache


@pytest.mark.parametrize("size", [0, 1, 7, 300])
def test_each_idiom_agrees_with_plain_python(size):
    rng = np.random.default_rng(size)
    values, lengths = rng.integers(50, size=size), rng.integers(4, size=size)
    table = sorted(set(values.tolist()))
    assert distinct(values).tolist() == table
    assert runs(np.sort(values))[1].tolist() == [values.tolist().count(value) for value in table]
    assert find_sorted(distinct(values), np.arange(60)).tolist() == [
        table.index(n) if n in table else -1 for n in range(60)
    ]
    assert ranges(values, lengths).tolist() == [
        n for a, b in zip(values, lengths, strict=True) for n in range(a, a + b)
    ]
    hashes = np.sort(rng.integers(2**64, size=size, dtype=np.uint64))
    starts, shift = buckets_of(hashes)
    assert all(starts[bucket] <= place < starts[bucket + 1] for place, bucket in enumerate((hashes >> shift).tolist()))


def test_a_word_cache_forgets_nothing_as_it_grows():
    asked = []
    cache = WordCache(lambda words: asked.extend(words) or np.array(words, np.int64))
    for size in (1, 3, 40, 2000, 30_000):
        assert cache([str(number) for number in range(size, 0, -1)]).tolist() == list(range(size, 0, -1))
    assert len(asked) == 30_000
