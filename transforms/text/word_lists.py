"""Training files that are either running text or a list of words."""

import re
from collections import Counter

_ENTRY = re.compile(r"\s*([^\s,;]+)(?:[\s,;]+(\d+(?:\.\d+)?))?\s*")


def word_list(lines: list[str]) -> Counter[str] | None:
    """The counts in a file whose lines each hold a word and perhaps its count; None for running text."""
    entries = [_ENTRY.fullmatch(line) for line in lines if line.strip()]
    if sum(entry is None for entry in entries) > len(entries) // 20:
        return None
    counts: Counter[str] = Counter()
    for entry in filter(None, entries):
        counts[entry[1]] += max(1, round(float(entry[2] or 1)))
    return counts
