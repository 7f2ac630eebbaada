"""Many texts, a few at a time, so that memory stays bounded."""

from collections.abc import Iterator, Sequence

_BATCH_CHARACTERS = 2_000_000


def batches_of(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    first = size = 0
    for number, text in enumerate(texts):
        size += len(text) + 1
        if size >= _BATCH_CHARACTERS or number == len(texts) - 1:
            yield texts[first : number + 1]
            first, size = number + 1, 0
