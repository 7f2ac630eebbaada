"""As much text as a benchmark needs, from the real text that there is."""

import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

_RUN = 6


def stitched(lines: list[str], count: int, length: int, rng: random.Random) -> Iterator[str]:
    """Texts of about `length` words, made of short runs so that they are not copies of each other."""
    words = " ".join(lines).split()
    for _ in range(count):
        starts = [rng.randrange(len(words) - _RUN) for _ in range(max(1, length // _RUN))]
        yield " ".join(word for start in starts for word in words[start : start + _RUN])


def write_records(file: Path, records: Iterable[dict[str, object]]) -> Path:
    with file.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return file
